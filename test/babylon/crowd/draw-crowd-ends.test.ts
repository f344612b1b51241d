import type { Mesh } from '@babylonjs/core';
import { BehaviorSubject, map, type Observable, of } from 'rxjs';
import { type CrowdOptions, drawCrowd } from 'tickstream/babylon';
import { createTable, type PoseTable, stepTable } from 'tickstream/columns';
import { expect, it } from 'vitest';
import { record } from '../../support/loops';
import { createCrowdStage } from './crowd-stage';
import { describeWithBabylon } from '../packages';

const stateOf = (mesh: Mesh) => ({
  kinds: mesh.getVerticesDataKinds(),
  box: mesh.getBoundingInfo().maximum.asArray(),
  raw: mesh.rawBoundingInfo,
  flags: [mesh.isVisible, mesh.doNotSyncBoundingInfo, !!mesh.thinInstanceEnablePicking],
  instances: mesh.thinInstanceCount,
});

describeWithBabylon('the end of drawCrowd', (babylon) => {
  const setUp = () => createCrowdStage(babylon);

  it('gives back the meshes and the heap as they were, and can start again', () => {
    const { box, far, heap, table, draw, tick, rendered } = setUp();
    table.add({ x: 3 });
    far.isVisible = false;
    const before = [stateOf(box), stateOf(far), heap.free];
    for (let round = 0; round < 2; round++) {
      const crowd = draw({ levels: [box, far], distances: [20], color: true });
      expect(box.isVisible).toBe(false);
      tick();
      expect(rendered()).toEqual(['box']);
      crowd.stop();
      expect([stateOf(box), stateOf(far), heap.free]).toEqual(before);
    }
  });

  it.each(['far', 'scene', 'table', 'loop'] as const)('completes once %s is disposed', (name) => {
    const stage = setUp();
    const { box, far, heap, loop, table, tick } = stage;
    table.add();
    const draw = drawCrowd(loop, { levels: [box, far], color: true });
    const crowd = record(new BehaviorSubject(table).pipe(draw));
    tick();
    stage[name].dispose();
    tick();
    expect(crowd).toMatchObject({ completed: true, error: undefined, values: [{ drawn: 1 }] });
    expect(box.hasThinInstances).toBe(false);
    table.dispose();
    expect(heap.free).toBe(heap.size);
  });

  it('keeps a crowd whose source has completed, and goes on culling it', () => {
    const { box, camera, loop, table, tick } = setUp();
    table.add();
    const crowd = record(of(table).pipe(drawCrowd(loop, { mesh: box })));
    tick(2);
    camera.position.x = 100;
    tick();
    expect(crowd.pluck('drawn')).toEqual([1, 1, 0]);
    table.dispose();
    tick();
    expect([crowd.completed, box.hasThinInstances]).toEqual([true, false]);
  });

  it.each(['between steps', 'in its step', 'under a source that goes on'])(
    'completes when a table that comes on ticks is disposed %s',
    (when) => {
      const { box, heap, loop, table, tick } = setUp();
      let isOver = false;
      const step = when.startsWith('under')
        ? map(() => table)
        : stepTable(table, () => isOver && table.dispose());
      const crowd = record(loop.tick$.pipe(step, drawCrowd(loop, { mesh: box })));
      tick();
      if (when === 'in its step') isOver = true;
      else table.dispose();
      tick();
      expect(crowd).toMatchObject({ completed: true, error: undefined });
      expect(heap.free).toBe(heap.size);
    },
  );

  it('completes at once with a mesh that is already disposed', () => {
    const { box, draw } = setUp();
    box.dispose();
    expect(draw().completed).toBe(true);
  });

  it('refuses a mesh with a transform, then or later, and takes it once that is baked', () => {
    const { box, far, scene, table, draw, tick } = setUp();
    table.add();
    far.parent = new babylon.TransformNode('root', scene);
    (far.parent as Mesh).scaling.z = -1;
    expect(String(draw({ levels: [box, far] }).error)).toMatch(/"far" is moved.*bakeCurrent/);
    expect(box.isVisible).toBe(true);

    far.setParent(null);
    far.bakeCurrentTransformIntoVertices();
    const crowd = draw({ levels: [box, far] });
    tick();
    box.position.y = 1;
    tick();
    expect(crowd.pluck('drawn')).toEqual([1]);
    expect(String(crowd.error)).toMatch(/"box" is moved/);
  });

  it('refuses a mesh that another crowd has, and leaves that one running', () => {
    const { table, draw, tick } = setUp();
    table.add();
    const first = draw();
    expect(String(draw().error)).toMatch(/"box" already draws a crowd.*share\(\)/);
    tick();
    expect(first.pluck('drawn')).toEqual([1]);
  });

  it('names the import when thin instances are a stub', () => {
    const { box, heap, draw, tick } = setUp();
    const { free } = heap;
    box.thinInstanceSetBuffer = () => {};
    const crowd = draw();
    tick();
    expect(String(crowd.error)).toContain("import '@babylonjs/core/Meshes/thinInstanceMesh'");
    expect(heap.free).toBe(free);
  });

  it('fails on a value that is not a table with poses and the colours named', () => {
    const { box, heap, loop, table, tick } = setUp();
    const errors = [7, createTable(heap, { capacity: 1 }), table].map((value) => {
      const table$ = new BehaviorSubject(value) as Observable<unknown> as Observable<PoseTable>;
      const crowd = record(table$.pipe(drawCrowd(loop, { mesh: box, color: ['r', 'g', 'blue'] })));
      tick();
      return String(crowd.error);
    });
    expect(errors).toEqual([
      expect.stringMatching(/drawCrowd: table must be a table from createTable, got 7/),
      expect.stringMatching(/drawCrowd: .*pose/),
      expect.stringMatching(/drawCrowd: .*blue/),
    ]);
  });

  it('refuses bad options at the call', () => {
    const { box, far, loop } = setUp();
    const instance = far.createInstance('copy');
    const other = box.clone('other');
    const cases: [unknown, RegExp][] = [
      [undefined, /options must be an object/],
      [{}, /mesh must be a Babylon mesh/],
      [{ mesh: instance }, /mesh must be a Babylon mesh that is not an instance/],
      [{ mesh: far }, /without instances/],
      [{ mesh: box, levels: [box] }, /mesh must be left out/],
      [{ levels: [null] }, /at least one mesh/],
      [{ levels: [box, box] }, /levels\[1\] must be a mesh of its own/],
      [{ levels: [box, setUp().box] }, /levels\[1\] must be in the same scene/],
      [{ levels: [box, other, null], distances: [5] }, /distances.length must be at least 2/],
      [{ mesh: box, color: 'red' }, /color must be/],
      [{ mesh: box, cull: 1 }, /cull must be/],
      [{ mesh: box, simd: 'no' }, /simd must be/],
      [{ mesh: box, camera: box }, /camera must be/],
    ];
    for (const [options, message] of cases) {
      expect(() => drawCrowd(loop, options as CrowdOptions)).toThrow(message);
    }
  });
});
