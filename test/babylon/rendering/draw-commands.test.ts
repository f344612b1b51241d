import type { Mesh } from '@babylonjs/core';
import { map, Subject } from 'rxjs';
import { drawCommands, drawOnce, type RenderCommand, renderScene } from 'tickstream/babylon';
import { marbles } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { createStage, describeWithBabylon } from '../packages';

describe('drawCommands', () => {
  it.each([
    ['carries out commands in the next frame', '-a---b---|---', '----a---b|---'],
    ['finishes what is waiting', '             -a|----------', '----a--------\n    |'],
    ['completes when its source is empty', '   --|----------', '--|----------'],
    ["passes on its source's error", '         -a---b#------', '----a-#------'],
  ])('%s', (_, commands, done) => {
    const [first, stacked = ''] = done.split('\n');
    marbles(
      `
      frames           f---f---f---f
      source commands  ${commands.trim()}
      output done      ${first}
                       ${stacked}
      `,
      ({ loop, source, output }) => {
        const ran: unknown[] = [];
        const done$ = source('commands').pipe(
          map((event) => () => void ran.push(event.value)),
          drawCommands(loop),
          map(() => ran.shift()),
        );
        output('done', done$);
      },
    );
  });
});

describeWithBabylon('drawCommands', (babylon) => {
  const at = (x: number) => babylon.Matrix.Translation(x, 0, 0);

  function setUp() {
    const stage = createStage(babylon);
    const { loop, tick } = startLoop();
    renderScene(loop, stage.scene);
    const commands = new Subject<RenderCommand>();
    const seen = record(commands.pipe(drawCommands(loop)));
    const clones = () => stage.scene.meshes.filter((mesh) => mesh !== stage.box) as Mesh[];
    /** Runs a frame, and gives the x of each copy in each draw call. */
    const draw = () => {
      tick();
      return clones()
        .filter((mesh) => mesh.isEnabled())
        .map(({ _thinInstanceDataStorage: { matrixData }, thinInstanceCount: length }) =>
          Array.from({ length }, (_, i) => matrixData![16 * i + 12]),
        );
    };
    return { ...stage, loop, commands, seen, clones, draw };
  }

  it('runs functions in order, after the late phase and before the render', () => {
    const { scene, loop, commands, draw } = setUp();
    const order: string[] = [];
    scene.onBeforeRenderObservable.add(() => order.push('render'));
    loop.frames({ phase: 'late' }).subscribe(() => commands.next(() => order.push('second')));
    commands.next(() => order.push('first'));
    draw();
    expect(order).toEqual(['first', 'second', 'render']);
  });

  it("draws a frame's copies as one batch, for that frame alone", () => {
    const { box, commands, draw } = setUp();
    const scratch = at(0);
    for (const length of [3, 0, 100, 1]) {
      const xs = Array.from({ length }, (_, i) => length + i);
      for (const x of xs) commands.next(drawOnce(box, scratch.setTranslationFromFloats(x, 0, 0)));
      expect(draw()).toEqual(length ? [xs] : []);
    }
    expect(box.hasThinInstances).toBe(false);
  });

  it("takes the mesh's look, but not its pose, children or particles", () => {
    const { scene, box, commands, clones, draw } = setUp();
    box.parent = new babylon.TransformNode('parent', scene);
    box.position.x = 5;
    box.setPivotPoint(new babylon.Vector3(1, 2, 3));
    box.rotationQuaternion = babylon.Quaternion.FromEulerAngles(1, 2, 3);
    new babylon.TransformNode('child', scene).parent = box;
    const sparks = new babylon.ParticleSystem('sparks', 1, scene);
    sparks.emitter = box;
    for (const name of ['first', 'second']) {
      box.material = new babylon.StandardMaterial(name, scene);
      commands.next(drawOnce(box, at(1)));
      draw();
      expect(clones()[0]!.material?.name).toBe(name);
    }
    expect(clones()[0]!.getWorldMatrix().isIdentity()).toBe(true);
    expect([clones()[0]!.getChildren().length, scene.particleSystems.length]).toEqual([0, 1]);
    expect(sparks.emitter === box).toBe(true);
  });

  it('places copies by their matrix alone', () => {
    const { box, commands, clones, draw } = setUp();
    Object.assign(box, { infiniteDistance: true, scalingDeterminant: 2 });
    commands.next(drawOnce(box, at(1)));
    draw();
    expect([...clones()[0]!.getWorldMatrix().m]).toEqual([...at(0).m]);
  });

  it("leaves the colours of the mesh's own thin instances to them", () => {
    const { box, commands, clones, draw } = setUp();
    box.thinInstanceSetBuffer('matrix', new Float32Array(at(9).m), 16);
    box.thinInstanceSetBuffer('color', new Float32Array([1, 0, 0, 1]), 4);
    for (const x of [1, 2]) commands.next(drawOnce(box, at(x)));
    expect(draw()).toEqual([[1, 2]]);
    const coloured = [box, ...clones()].map((mesh) => mesh.isVerticesDataPresent('instanceColor'));
    expect(coloured).toEqual([true, false]);
  });

  it('completes after its last copies have had their frame', () => {
    const { box, commands, seen, clones, draw } = setUp();
    commands.next(drawOnce(box, at(1)));
    commands.complete();
    expect([draw(), seen.completed]).toEqual([[[1]], false]);
    expect([draw(), seen.completed, clones().length]).toEqual([[], true, 0]);
  });

  it.each(['subscription', 'mesh', 'loop', 'scene'] as const)('cleans up with the %s', (owner) => {
    const { scene, box, loop, commands, seen, clones, draw } = setUp();
    commands.next(drawOnce(box, at(1)));
    draw();
    commands.next(drawOnce(box, at(2)));
    if (owner === 'subscription') seen.stop();
    else ({ mesh: box, loop, scene })[owner].dispose();
    draw();
    expect([clones().length, seen.error]).toEqual([0, undefined]);
  });

  it('refuses bad input', () => {
    const { box, loop, commands, seen, draw } = setUp();
    expect(() => drawCommands(box as never)).toThrow('drawCommands: ');
    expect(() => drawCommands(loop, null as never)).toThrow('slot must be an object, got null');
    expect(() => drawOnce(box, box.position as never)).toThrow('a Babylon matrix or 16 numbers');
    expect(() => drawOnce(box, at(NaN))).toThrow('drawOnce: matrix[12] must be a finite number');
    commands.next('draw' as never);
    draw();
    expect(String(seen.error)).toContain('a function or a result of drawOnce, got "draw"');
    expect(() => drawOnce(box.createInstance('i') as never, at(0))).toThrow('not an instance');
  });
});
