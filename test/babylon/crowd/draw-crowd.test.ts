import fc from 'fast-check';
import { map, tap } from 'rxjs';
import { drawCrowd } from 'tickstream/babylon';
import { createTable, stepTable } from 'tickstream/columns';
import { marbles } from 'tickstream/testing';
import { expect, it, vi } from 'vitest';
import { record } from '../../support/loops';
import { createCrowdStage, xsOf } from './crowd-stage';
import { describeWithBabylon } from '../packages';

describeWithBabylon('drawCrowd', (babylon) => {
  const setUp = () => createCrowdStage(babylon);

  it.each([
    ['holds still without a tick', '--0-2-4------', '--00012344444'],
    ['keeps the last pose of a source that ends', '--0-2-4-|----', '--00012344444'],
    ['completes with a source that had no table', '----|--------', '----|--------'],
    ['fails with its source', '--0-2-#------', '--0001#------'],
    ['never draws without a table', '-------------', '-------------'],
  ])('blends between ticks, and %s', (_, source, drawn) => {
    const { box, table } = setUp();
    table.add();
    marbles(
      `
      ticks         --t-t-t-t-t-t
      source x      ${source}
      output drawn  ${drawn}
      `,
      ({ loop, inTicks, output }) => {
        const frame$ = inTicks<number>('x').pipe(
          stepTable(table, ({ columns }, x) => (columns.x[0] = x)),
          drawCrowd(loop, { mesh: box }),
        );
        output('drawn', frame$.pipe(map(() => xsOf(box)[0])));
      },
    );
  });

  it('draws the last move once when its source goes on without stepping the table', () => {
    const { box, table } = setUp();
    table.add();
    marbles(
      `
      ticks         --t-t-t-t-t-t-t-t
      source x      --0-2-4-4-4-6-6-6
      output drawn  --000123444445666
      `,
      ({ loop, inTicks, output }) => {
        const stepIfMoved = (x: number) => {
          if (x !== table.columns.x[0]) table.keepPoses();
          table.columns.x[0] = x;
          return table;
        };
        const frame$ = inTicks<number>('x').pipe(map(stepIfMoved), drawCrowd(loop, { mesh: box }));
        output('drawn', frame$.pipe(map(() => xsOf(box)[0])));
      },
    );
  });

  it('has every row that the camera sees, however it moves inside scene.render()', () => {
    const { box, camera, scene, table, draw, tick } = setUp();
    const points = Array.from({ length: 400 }, (_, i) => {
      const distance = 2 + (i % 7) ** 2;
      return new babylon.Vector3(Math.sin(i) * distance, (i % 5) - 2, Math.cos(i) * distance);
    });
    for (const { x, y, z } of points) table.add({ x, y, z, sx: 0.01, sy: 0.01, sz: 0.01 });
    draw();
    tick();
    let move = { turn: 0, x: 0, zoom: 1 };
    scene.onBeforeRenderObservable.add(() => {
      camera.rotation.y += move.turn;
      camera.position.x += move.x;
      camera.fov = 0.8 * move.zoom;
    });
    const moves = fc.record({
      turn: fc.constantFrom(0, 0.02, -0.1, 3),
      x: fc.constantFrom(0, 0, 0.3, -0.3, 4, -4),
      zoom: fc.constantFrom(1, 1, 1.5),
    });
    for (move of fc.sample(moves, { seed: 1, numRuns: 60 })) {
      tick();
      const drawn = new Set(xsOf(box));
      const seen = points.filter((at) => scene.frustumPlanes.every((p) => p.dotCoordinate(at) > 0));
      expect(seen.filter(({ x }) => !drawn.has(Math.fround(x)))).toEqual([]);
      expect(drawn.size).toBeLessThan(points.length);
    }
  });

  it('uploads once a frame while the camera keeps within the margins', () => {
    const { box, camera, scene, table, draw, tick } = setUp();
    table.add({ z: 50 });
    draw();
    scene.onBeforeAnimationsObservable.add(() => {
      camera.position.x += 0.3;
      camera.rotation.y += 0.01;
    });
    tick(2);
    const upload = vi.spyOn(box, 'thinInstanceBufferUpdated');
    tick(5);
    expect(upload).toHaveBeenCalledTimes(5);
  });

  it('culls for the camera as it is in this frame, also through its parent', () => {
    const { box, camera, scene, loop, table, draw, tick } = setUp();
    for (const x of [0, 50]) table.add({ x });
    const rig = (camera.parent = new babylon.TransformNode('rig', scene));
    draw();
    tick();
    expect(xsOf(box)).toEqual([0]);

    loop.frames({ phase: 'late' }).subscribe(() => (rig.position.x = 50));
    tick();
    expect(xsOf(box)).toEqual([50]);
  });

  it('has the rows that a turn inside scene.render() brings into view', () => {
    const { box, camera, scene, table, draw, tick } = setUp();
    const edge = 100 / camera.getProjectionMatrix().m[0]!;
    const [justOutside, farOutside] = [Math.ceil(edge) + 2, Math.ceil(edge * 1.2)];
    for (const x of [justOutside, farOutside]) table.add({ x, z: 90 });
    const isInView = () => {
      const point = new babylon.Vector3(justOutside, 0, 90);
      return scene.frustumPlanes.every((plane) => plane.dotCoordinate(point) >= 0);
    };
    draw();
    tick();
    expect(isInView()).toBe(false);

    scene.onBeforeAnimationsObservable.addOnce(() => (camera.rotation.y = Math.PI / 90));
    tick();
    expect(isInView()).toBe(true);
    expect(xsOf(box)).toEqual([justOutside]);
  });

  it("never hides a box that Babylon's frustum test keeps", () => {
    const { box, far, camera, scene, table, draw, tick } = setUp();
    const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });
    const row = fc.record({ x: between(-30, 30), z: between(-30, 30), sx: between(0.1, 8) });
    draw();
    let [kept, culled] = [0, 0];
    fc.assert(
      fc.property(
        fc.array(row, { minLength: 20, maxLength: 40 }),
        between(-3, 3),
        fc.constantFrom(0, 20),
        (rows, turn, maxZ) => {
          table.clear();
          for (const values of rows) table.add(values);
          camera.rotation.y = turn;
          camera.maxZ = maxZ;
          tick();
          const drawn = box.isVisible ? xsOf(box) : [];
          culled += rows.length - drawn.length;
          for (const { x, z, sx } of rows) {
            far.position.set(x, 0, z);
            far.scaling.x = sx;
            far.computeWorldMatrix(true);
            if (!far.getBoundingInfo().boundingBox.isInFrustum(scene.frustumPlanes)) continue;
            kept++;
            expect(drawn.some((at) => Math.abs(at - x) < 1e-4)).toBe(true);
          }
        },
      ),
      { seed: 6, numRuns: 40 },
    );
    expect(Math.min(kept, culled)).toBeGreaterThan(50);
  });

  it('culls nothing when told not to, or on a split screen unless given a camera', () => {
    const { box, camera, scene, table, draw, tick } = setUp();
    for (const x of [0, 50]) table.add({ x });
    const drawnWith = (options: object) => {
      const crowd = draw({ mesh: box, ...options });
      tick();
      crowd.stop();
      return crowd.values[0]!.drawn;
    };
    expect([drawnWith({}), drawnWith({ cull: false })]).toEqual([1, 2]);
    scene.activeCameras = [camera, camera.clone('second')];
    expect([drawnWith({}), drawnWith({ camera })]).toEqual([2, 1]);
  });

  it.each([true, false])('sorts into levels with hysteresis (simd: %s)', (simd) => {
    const { box, far, camera, table, draw, tick, rendered } = setUp();
    table.add();
    const crowd = draw({ levels: [box, far, null], distances: [10, 25], simd });
    const seen = [5, 10.5, 12, 9.5, 8, 30].map((distance) => {
      camera.position.z = -distance;
      tick();
      return rendered().join();
    });
    expect(seen).toEqual(['box', 'box', 'far', 'far', 'box', '']);
    expect(crowd.values[2]).toMatchObject({ drawn: 1, levels: [0, 1, 0], simd });
    expect(crowd.values[5]).toMatchObject({ drawn: 0, levels: [0, 0, 0] });
  });

  it('follows a whole crowd from one level to another', () => {
    const { box, far, camera, table, draw, tick } = setUp();
    const xs = Array.from({ length: 500 }, (_, i) => i / 512);
    for (const x of xs) table.add({ x });
    draw({ levels: [box, far], distances: [20], color: true });
    tick();
    expect(xsOf(box)).toEqual(xs);
    camera.position.z = -50;
    tick();
    expect(xsOf(far)).toEqual(xs);
  });

  it('fits the bounds to the batch, so that it is drawn with the origin out of view', () => {
    const { box, camera, table, draw, tick, rendered } = setUp();
    const refresh = vi.spyOn(box, 'thinInstanceRefreshBoundingInfo');
    for (const x of [99, 102]) table.add({ x });
    camera.position.x = 100;
    draw();
    tick();
    const { minimumWorld, maximumWorld } = box.getBoundingInfo().boundingBox;
    expect(minimumWorld.x).toBeCloseTo(99 - Math.sqrt(0.75), 2);
    expect(maximumWorld.x).toBeCloseTo(102 + Math.sqrt(0.75), 2);
    expect(rendered()).toEqual(['box']);
    expect(refresh).not.toHaveBeenCalled();
  });

  it('leads from a pick to the id of its row', () => {
    const { box, far, table, draw, tick, pickAt } = setUp();
    table.add({ x: 90 });
    const [near, distant] = [table.add({ x: 2 }), table.add({ x: -2, z: 20 })];
    const crowd = draw({ levels: [box, far], distances: [20] });
    tick();
    const { idOf } = crowd.values[0]!;
    expect([2, -2, 0].map((x) => idOf(pickAt(x)))).toEqual([near, distant, undefined]);
    expect(idOf(null)).toBeUndefined();

    table.remove(near);
    expect([2, -2].map((x) => idOf(pickAt(x)))).toEqual([undefined, distant]);
    tick();
    // A predicate makes Babylon try invisible meshes too.
    expect([0, 2].map((x) => pickAt(x, () => true)!.hit)).toEqual([false, false]);
    const last = pickAt(-2);
    crowd.stop();
    expect(idOf(last)).toBeUndefined();
  });

  it('moves on to another table, and gives back the space of the first', () => {
    const { box, heap, loop, table, tick } = setUp();
    const other = createTable(heap, { capacity: 500, pose: true });
    table.add({ x: 1 });
    other.add({ x: 2 });
    const free = new Set<number>();
    const table$ = loop.tick$.pipe(map(({ index }) => (index % 2 ? other : table)));
    const crowd = record(
      table$.pipe(
        drawCrowd(loop, { mesh: box }),
        tap(() => free.add(heap.free)),
        map(() => xsOf(box)[0]),
      ),
    );
    tick(4);
    expect(crowd.values).toEqual([1, 2, 1, 2]);
    expect(free.size).toBe(1);
  });
});
