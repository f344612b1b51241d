import { take } from 'rxjs';
import { expect, it, vi } from 'vitest';
import { describeWithBabylon } from '../packages';
import { at, createWorld, FRAME_RATES, STEP } from './physics-world';

const near = (values: number[]) => values.map((value) => expect.closeTo(value, 4));

describeWithBabylon('drawing bodies', (babylon) => {
  /** A body that moves by 1 in each tick, and frames of half a tick. */
  function setUp() {
    const stage = createWorld(babylon, { gravity: 0 });
    const body = stage.box([0, 0, 0]);
    body.setLinearVelocity(stage.vec(60));
    const frames = (count: number) => stage.clock.run({ fps: 120, duration: (count * STEP) / 2 });
    return { ...stage, body, frames, xs: stage.drawn(body) };
  }

  it('blends for the frame, and leaves the true pose for timers and ticks', () => {
    const { world, body, frames, xs } = setUp();
    const seen: number[] = [];
    world.scheduler.schedule(() => seen.push(body.transformNode.absolutePosition.x), STEP * 3);
    frames(7);
    expect(xs).toEqual(near([0, 0, 0.5, 1, 1.5, 2, 2.5]));
    expect(seen).toEqual(near([2]));
    expect(at(body).x).toBeCloseTo(3, 4);
  });

  it("blends for a render outside the loop's frames", () => {
    const { scene, body, frames, xs } = setUp();
    frames(3);
    scene.render();
    expect(xs.at(-1)).toBeCloseTo(0.5, 4);
    expect(at(body).x).toBeCloseTo(1, 4);
  });

  it.each(['scale', 'pause'])('holds still while the world stands still by %s', (by) => {
    const { world, frames, xs } = setUp();
    frames(3);
    if (by === 'scale') world.scale = 0;
    else world.pause();
    frames(4);
    expect(xs.slice(3)).toEqual(near([1, 1, 1, 1]));
  });

  it.each(['logic', 'post', 'frame', 'prestep'] as const)('smears no teleport by %s', (how) => {
    const { world, physics, body, frames, xs, vec } = setUp();
    frames(3);
    const jump = () => {
      if (how !== 'prestep') return physics.teleport(body, { position: vec(100) });
      body.disablePreStep = false;
      at(body).x = 100;
    };
    const phase = how === 'post' ? 'post' : 'logic';
    const when = how === 'frame' ? world.frame$ : world.ticks({ phase });
    const once = when.subscribe(() => (once.unsubscribe(), jump()));
    frames(4);
    const expected = how === 'post' || how === 'frame' ? [0, 0, 0, 0.5] : [0, 0.5, 1, 1.5];
    expect(xs.slice(3)).toEqual(near(expected.map((x) => 100 + x)));
  });

  it('lets a sleeping body fall from where it is teleported to', () => {
    const { loop, physics, box, ground, vec } = createWorld(babylon);
    ground();
    const body = box([0, 0.5, 0]);
    loop.advance(600);
    physics.teleport(body, { position: vec(0, 10) });
    loop.advance(60);
    expect(at(body).y).toBeCloseTo(5, 1);
  });

  it('draws a new body from where it was made', () => {
    const { box, drawn, frames, vec } = setUp();
    frames(2);
    const body = box([50, 9, 0]);
    body.setLinearVelocity(vec(60));
    const xs = drawn(body);
    frames(4);
    expect(xs).toEqual(near([50, 50, 50.5, 51]));
  });

  it.each(['TELEPORT', 'ACTION'] as const)('blends a kinematic body with prestep %s', (type) => {
    const { world, box, drawn, frames } = setUp();
    const lift = box([0, 9, 0], 'ANIMATED');
    lift.setPrestepType(babylon.PhysicsPrestepType[type]);
    world.tick$.subscribe(() => (at(lift).x += 1));
    const xs = drawn(lift);
    frames(6);
    // Its first tick places it, as a new body.
    expect(xs).toEqual(near([0, 1, 1, 1, 1.5, 2]));
  });

  it('keeps what a frame writes to a node', () => {
    const { world, body, frames } = setUp();
    body.disablePreStep = false;
    frames(3);
    world.frame$.subscribe(() => (at(body).y = 7));
    frames(4);
    expect(at(body).asArray()).toEqual(near([3, 7, 0]));
  });

  it('blends a parented body, also when its parent changes', () => {
    const { scene, body, frames, xs } = setUp();
    const parent = new babylon.TransformNode('parent', scene);
    parent.position.x = 20;
    parent.rotation.y = 1;
    frames(3);
    body.transformNode.setParent(parent);
    frames(4);
    expect(xs.slice(3)).toEqual(near([1, 1.5, 2, 2.5]));
  });

  const reparentings = FRAME_RATES.flatMap((fps) =>
    (['logic', 'post', 'frame'] as const).flatMap((when) =>
      [0, 6].map((speed) => ({ fps, when, speed })),
    ),
  );
  it.each(reparentings)(
    'draws a body evenly as it changes between moving parents: %o',
    ({ fps, when, speed }) => {
      const { scene, world, clock, box, vec } = createWorld(babylon, { gravity: 0, substeps: 2 });
      // Babylon writes nodes in this order, so the crate comes after one parent and before the other.
      const [truck, crate, barge, twin] = [0, 5, 10, 15].map((y) => box([50, y, 0]));
      truck!.setLinearVelocity(vec(9));
      barge!.setLinearVelocity(vec(-4));
      barge!.setAngularVelocity(vec(0, 0, 2));
      barge!.transformNode.scaling.setAll(2);
      for (const body of [crate!, twin!]) {
        body.setLinearVelocity(vec(speed));
        body.setAngularVelocity(vec(0, speed / 2));
      }
      const parents = [truck!.transformNode, barge!.transformNode, null];
      let changes = 0;
      (when === 'frame' ? world.frame$ : world.ticks({ phase: when })).subscribe(() => {
        if (changes < 3 && world.time > 200 * (changes + 1))
          crate!.transformNode.setParent(parents[changes++]!);
      });
      let worst = 0;
      scene.onBeforeRenderObservable.add(() => {
        const [drawn, level] = [crate!, twin!].map((body) => body.transformNode.getWorldMatrix().m);
        for (let i = 0; i < 16; i++) {
          worst = Math.max(worst, Math.abs(drawn![i]! - level![i]! + (i === 13 ? 10 : 0)));
        }
      });
      clock.run({ fps, duration: 800 });
      expect(changes).toBe(3);
      expect(worst).toBeLessThan(0.001);
    },
  );

  it.each(['logic', 'post'] as const)(
    'leaves a child on its way when its parent is teleported in %s',
    (phase) => {
      const { world, physics, body, box, frames, xs, vec } = setUp();
      const parent = box([0, 9, 0]);
      body.transformNode.setParent(parent.transformNode);
      frames(3);
      world
        .ticks({ phase })
        .pipe(take(1))
        .subscribe(() => physics.teleport(parent, { position: vec(100, 9) }));
      frames(4);
      expect(xs.slice(3)).toEqual(near([1, 1.5, 2, 2.5]));
    },
  );

  it('keeps a body in place when its parent leaves the origin', () => {
    const { scene, loop, body } = setUp();
    const parent = new babylon.TransformNode('parent', scene);
    body.transformNode.parent = parent;
    loop.tick$.subscribe(({ index }) => (parent.position.x = index * 10));
    loop.advance(2);
    expect(body.transformNode.absolutePosition.x).toBeCloseTo(2, 4);
  });

  it.each(FRAME_RATES)('blends thin instances like other bodies, at %i fps', (fps) => {
    const { scene, world, clock, box, crates, vec } = createWorld(babylon, { gravity: 0 });
    const { mesh, body } = crates([0, 5, 0], [0, 0, 0]);
    const twin = box([0, 0, 9]);
    body.setLinearVelocity(vec(6), 1);
    body.setAngularVelocity(vec(1, 2, 3), 1);
    twin.setLinearVelocity(vec(6));
    twin.setAngularVelocity(vec(1, 2, 3));

    const matrixOf = () => [...mesh._thinInstanceDataStorage.matrixData!.subarray(16, 30)];
    let uploaded = matrixOf();
    vi.spyOn(mesh, 'thinInstanceBufferUpdated').mockImplementation(() => (uploaded = matrixOf()));
    const gaps: number[] = [];
    const compare = (matrix: number[]) => {
      const expected = twin.transformNode.getWorldMatrix().m;
      gaps.push(Math.max(...matrix.map((value, i) => Math.abs(value - expected[i]!))));
    };
    scene.onBeforeRenderObservable.add(() => compare(uploaded));
    world.tick$.subscribe(() => compare(matrixOf()));
    clock.run({ fps, duration: 310 });
    world.pause();
    clock.run({ fps, duration: 100 });
    expect(at(twin).x).toBeGreaterThan(1);
    expect(Math.max(...gaps)).toBeLessThan(0.001);
  });

  it('keeps what a frame writes to a thin instance', () => {
    const { world, crates, frames, vec } = setUp();
    const { mesh, body } = crates([0, 5, 0], [0, 9, 0]);
    body.disablePreStep = false;
    body.setLinearVelocity(vec(60));
    frames(2);
    world.frame$
      .pipe(take(1))
      .subscribe(() => mesh.thinInstanceSetMatrixAt(1, babylon.Matrix.Translation(50, 9, 0)));
    frames(2);
    expect([0, 1].map((index) => body.getObjectCenterWorld(index).x)).toEqual(near([2, 51]));
  });

  it('leaves static and resting bodies alone in frames', () => {
    const { clock, loop, box, ground } = createWorld(babylon);
    const bodies = [ground(), box([0, 0.5, 0])];
    loop.advance(600);
    const writes = bodies.map((body) => vi.spyOn(at(body), 'set'));
    clock.advance(STEP / 2);
    for (const write of writes) expect(write).not.toHaveBeenCalled();
  });

  it('gives the true pose back when disposed in mid-frame', () => {
    const { world, physics, body, frames } = setUp();
    frames(2);
    world.frame$.subscribe(() => physics.dispose());
    world.frames({ phase: 'late' }).subscribe(() => seen.push(at(body).x));
    const seen: number[] = [];
    frames(1);
    expect(seen).toEqual(near([1]));
  });
});
