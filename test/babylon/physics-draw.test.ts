import { expect, it, vi } from 'vitest';
import { describeWithBabylon } from './packages';
import { at, createWorld, STEP } from './physics-world';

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
    expect(xs.slice(3)).toEqual(near([2, 2, 2, 2.5]));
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
