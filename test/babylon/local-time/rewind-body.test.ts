import type { PhysicsBody } from '@babylonjs/core';
import { createRewind, type RewindOptions } from 'tickstream';
import { rewindBody } from 'tickstream/babylon';
import { expect, it } from 'vitest';
import { describeWithBabylon } from '../packages';
import { at, createWorld, FRAME_RATES, loadHavok, poseOf } from '../physics/physics-world';

function expectNear(actual: readonly number[], expected: readonly number[], tolerance = 1e-3) {
  expect(actual).toHaveLength(expected.length);
  const worst = Math.max(...actual.map((value, i) => Math.abs(value - expected[i]!)));
  expect(worst, `${actual.join()} against ${expected.join()}`).toBeLessThan(tolerance);
}

const velocityOf = (body: PhysicsBody) => [
  ...body.getLinearVelocity().asArray(),
  ...body.getAngularVelocity().asArray(),
];

describeWithBabylon('rewindBody', (babylon) => {
  function setUp(
    options: Partial<RewindOptions> = {},
    settings?: Parameters<typeof createWorld>[1],
  ) {
    const rig = createWorld(babylon, settings);
    const key = { held: false };
    const time = rig.world.timeline('rewind');
    const rewind = createRewind(time, { duration: 3000, while: () => key.held, ...options });
    const tick = (ticks = 1) => rig.loop.advance(ticks);
    const back = (ticks: number) => {
      key.held = true;
      tick(ticks);
      key.held = false;
    };
    const choose = (body: PhysicsBody) => rewindBody(rewind, rig.physics, body);
    const thrown = (z = 0) => {
      const body = rig.box([0, 2, z]);
      body.setLinearVelocity(rig.vec(5, 8, 0));
      body.setAngularVelocity(rig.vec(1, 2, 3));
      return body;
    };
    const character = () => {
      const shape = { capsuleHeight: 1.8, capsuleRadius: 0.4 };
      const controller = new babylon.PhysicsCharacterController(rig.vec(0, 0.95), shape, rig.scene);
      const node = new babylon.TransformNode('hero', rig.scene);
      const hero = rig.physics.addCharacter(controller, node);
      return { hero, node, subscription: rewindBody(rewind, rig.physics, hero) };
    };
    return { ...rig, character, key, time, rewind, tick, back, choose, thrown };
  }

  it.each([1, 3])('retraces a path with %d substeps, while the others go on', (substeps) => {
    const { ground, box, thrown, choose, tick, back } = setUp({}, { substeps });
    ground();
    const [body, other] = [thrown(), box([0, 500, 9])];
    const path = [poseOf(body)];
    choose(body);
    for (let i = 0; i < 130; i++) path.push((tick(), poseOf(body)));
    const otherWas = at(other).y;
    for (let i = 129; i >= 0; i--) expectNear((back(1), poseOf(body)), path[i]!, 2e-3);
    expect(at(other).y).toBeLessThan(otherWas - 50);
  });

  it('goes on with the velocity that it had, as a dynamic body of the same mass', () => {
    const { thrown, choose, tick, back } = setUp();
    const body = thrown();
    body.setMassProperties({ mass: 7 });
    choose(body);
    tick(40);
    const then = [poseOf(body), velocityOf(body)] as const;
    tick(20);
    back(45);
    tick(25);
    expectNear(poseOf(body), then[0]);
    expectNear(velocityOf(body), then[1]);
    expect(body.getMotionType()).toBe(babylon.PhysicsMotionType.DYNAMIC);
    expect(body.getMassProperties().mass).toBeCloseTo(7, 5);
  });

  it('holds still in mid-air at the start of its memory', () => {
    const { thrown, choose, tick, back } = setUp({ duration: 500 });
    const body = thrown();
    choose(body);
    tick(20);
    const then = poseOf(body);
    tick();
    const next = poseOf(body);
    tick(29);
    back(300);
    expectNear(poseOf(body), then);
    tick();
    expectNear(poseOf(body), next);
  });

  it.each([0.3, 1, 2.5])('is drawn evenly at speed %d', (speed) => {
    for (const fps of FRAME_RATES) {
      const { clock, key, box, vec, choose, drawn } = setUp({ speed }, { gravity: 0 });
      const body = box([0, 0, 0]);
      body.setLinearDamping(0);
      body.setLinearVelocity(vec(6));
      choose(body);
      const xs = drawn(body);
      clock.run({ fps, duration: 2000 });
      key.held = true;
      clock.run({ fps, duration: 500 });
      const steps = xs.slice(-11).flatMap((x, i, all) => (i ? [x - all[i - 1]!] : []));
      expectNear(steps, Array(10).fill((-6 * speed) / fps), 1e-4);
    }
  });

  it('pushes a sleeping body out of its way, no faster than it moves itself', () => {
    const { ground, box, vec, choose, tick, back } = setUp({ duration: 5000 });
    ground();
    const body = box([0, 0.5, 0]);
    choose(body);
    for (let i = 0; i < 120; i++) {
      body.setLinearVelocity(vec(3));
      tick();
    }
    const crate = box([2, 0.5, 0]);
    tick(120);
    let fastest = 0;
    for (let i = 0; i < 260; i++) {
      back(1);
      fastest = Math.max(fastest, crate.getLinearVelocity().length());
    }
    expect(at(body).x).toBeCloseTo(0, 2);
    expect(at(crate).x).toBeLessThan(-0.95);
    expect(fastest).toBeLessThan(4);
  });

  it('puts a toppled stack together again, and the stack then stands', () => {
    const { ground, box, vec, choose, tick, back } = setUp({ duration: 5000 });
    ground();
    const stack = [0.5, 1.5, 2.5, 3.5].map((y) => box([0, y, 0]));
    stack.forEach(choose);
    tick(60);
    const standing = stack.flatMap(poseOf);
    stack[1]!.applyImpulse(vec(9, 0, 2), at(stack[1]!));
    tick(200);
    expect(at(stack[3]!).y).toBeLessThan(3);
    back(210);
    tick(120);
    expectNear(stack.flatMap(poseOf), standing, 0.02);
  });

  it('does not throw bodies that a rewind leaves inside each other', () => {
    const { ground, box, vec, choose, tick, back } = setUp();
    ground();
    const first = box([0, 0.5, 0]);
    choose(first);
    tick(20);
    for (let i = 0; i < 40; i++) {
      first.setLinearVelocity(vec(5));
      tick();
    }
    const second = box([0.2, 0.5, 0]);
    choose(second);
    tick(10);
    back(60);
    let fastest = 0;
    for (let i = 0; i < 120; i++) {
      tick();
      fastest = Math.max(fastest, ...[first, second].map((b) => b.getLinearVelocity().length()));
    }
    expect(fastest).toBeLessThan(3);
    expect(at(first).subtract(at(second)).length()).toBeGreaterThan(0.95);
  });

  it.each(['teleport', 'prestep'])('jumps back over a %s, and hits nothing on the way', (kind) => {
    const { physics, box, vec, clock, key, choose, tick, drawn } = setUp(
      { speed: 0.4 },
      { gravity: 0 },
    );
    const [body, between] = [box([0, 0, 0]), box([10, 0, 0])];
    choose(body);
    tick(5);
    if (kind === 'teleport') physics.teleport(body, { position: vec(20) });
    else [body.disablePreStep, at(body).x] = [false, 20];
    tick(5);
    body.transformNode.computeWorldMatrix(true);
    const xs = drawn(body);
    key.held = true;
    clock.run({ fps: 144, duration: 500 });
    expect([...new Set(xs.map(Math.round))]).toEqual([20, 0]);
    expect(at(between).x).toBe(10);
    key.held = false;
    tick();
    expect(body.disablePreStep).toBe(kind === 'teleport');
  });

  it.each(['teleport', 'prestep', 'thin instance'])(
    'jumps back over a turn on the spot, and hits nothing on the way: %s',
    (kind) => {
      const { physics, box, crates, vec, choose, tick, back } = setUp({}, { gravity: 0 });
      const thin = kind === 'thin instance' ? crates([0, 0, 0], [0, 0, 20]) : undefined;
      const beam = thin?.body ?? box([0, 0, 0]);
      const upright = babylon.Quaternion.Identity();
      beam.shape = new babylon.PhysicsShapeBox(
        vec(),
        upright,
        vec(6, 1, 1),
        beam.transformNode.getScene(),
      );
      const beside = box([1.8, 0, -1.8]);
      choose(beam);
      tick(10);
      const rotation = babylon.Quaternion.RotationAxis(vec(0, 1), 1.5);
      beam.disablePreStep = kind === 'teleport';
      if (thin) thin.mesh.thinInstanceSetMatrixAt(0, babylon.Matrix.RotationY(1.5));
      else if (kind === 'prestep') beam.transformNode.rotationQuaternion = rotation;
      else physics.teleport(beam, { position: vec(), rotation });
      tick(10);
      back(15);
      expectNear(poseOf(beside), [1.8, 0, -1.8, 0, 0, 0, 1]);
      expectNear(poseOf(beam), [0, 0, 0, 0, 0, 0, 1]);
    },
  );

  it('rewinds a body below a turned parent', () => {
    const { scene, physics, vec, thrown, choose, tick, back } = setUp();
    const parent = new babylon.TransformNode('parent', scene);
    parent.position.set(3, 4, 5);
    parent.rotation.y = 1;
    const body = thrown();
    body.transformNode.setParent(parent);
    choose(body);
    tick(10);
    const then = poseOf(body);
    tick(10);
    physics.teleport(body, { position: vec(9, 9, 9) });
    tick(10);
    back(20);
    expectNear(poseOf(body), then);
  });

  it('rewinds each thin instance', () => {
    const { crates, vec, choose, tick, back } = setUp();
    const { mesh, body } = crates([0, 0, 0], [0, 0, 5]);
    const matrices = () => [...mesh._thinInstanceDataStorage.matrixData!].slice(0, 32);
    body.setLinearVelocity(vec(4, 4), 1);
    choose(body);
    tick(30);
    const then = matrices();
    tick(10);
    back(25);
    tick(15);
    expectNear(matrices(), then);
  });

  it('rewinds a platform that follows its node, which then leads again', () => {
    const { world, box, rewind, choose, tick, back } = setUp();
    const platform = box([0, 0, 0], 'ANIMATED');
    platform.setPrestepType(babylon.PhysicsPrestepType.ACTION);
    world.tick$.subscribe(() => (at(platform).x += 0.1));
    choose(platform);
    tick(30);
    back(20);
    expect([at(platform).x, rewind.rewinding]).toEqual([expect.closeTo(1, 3), true]);
    tick(5);
    expect(at(platform).x).toBeCloseTo(1.5, 3);
  });

  it("hangs while the rewind's timeline is paused", () => {
    const { time, thrown, choose, tick, back } = setUp();
    const body = thrown();
    choose(body);
    tick(30);
    back(10);
    const then = poseOf(body);
    time.pause();
    back(10);
    expectNear(poseOf(body), then);
  });

  it.each(['subscription', 'rewind', 'timeline', 'physics'])(
    'lets go in mid-rewind with its %s',
    (what) => {
      const { scene, physics, time, rewind, thrown, choose, tick, back } = setUp();
      const body = thrown();
      const subscription = choose(body);
      tick(20);
      const then = velocityOf(body);
      tick(10);
      back(10);
      if (what === 'subscription') subscription.unsubscribe();
      else ({ rewind, timeline: time, physics })[what]!.dispose();
      expect([subscription.closed, body.getMotionType()]).toEqual([true, 2]);
      expectNear(velocityOf(body), then);
      expect(scene.onBeforePhysicsObservable.hasObservers()).toBe(false);
    },
  );

  it('ends with a body that is disposed in mid-rewind', () => {
    const { thrown, choose, tick, back } = setUp();
    const bodies = [thrown(), thrown(5)];
    const subscriptions = bodies.map(choose);
    tick(20);
    back(5);
    bodies[0]!.dispose();
    bodies[1]!.transformNode.dispose();
    back(1);
    expect(subscriptions.map(({ closed }) => closed)).toEqual([true, true]);
  });

  it('takes a character back into its jump, from where it lands as before', () => {
    const { world, ground, character, vec, tick, back } = setUp();
    ground();
    const { hero } = character();
    const read = () => [
      hero.position.x,
      hero.position.y,
      hero.velocity.y,
      hero.facing,
      +hero.isGrounded,
    ];
    hero.move(vec(3));
    tick(10);
    hero.jump(5);
    const path = Array.from({ length: 90 }, (_, i) => {
      hero.facing = i / 50;
      tick();
      return read();
    });
    for (let i = 88; i >= 15; i--) expectNear((back(1), read()), path[i]!);
    let i = 16;
    world.tick$.subscribe(() => (hero.facing = i / 50));
    for (; i < 90; i++) expectNear((tick(), read()), path[i]!);
    expect(hero.isGrounded).toBe(true);
  });

  it.each([0.4, 2.5])(
    'draws a character evenly at speed %d, but never within a teleport',
    (speed) => {
      for (const fps of FRAME_RATES) {
        const { scene, physics, clock, key, ground, character, vec } = setUp({ speed });
        ground();
        const { hero, node } = character();
        hero.move(vec(3));
        clock.run({ fps, duration: 1000 });
        physics.teleport(hero, { position: vec(30, 0.95) });
        clock.run({ fps, duration: 200 });
        const xs: number[] = [];
        scene.onBeforeRenderObservable.add(() => xs.push(node.position.x));
        key.held = true;
        clock.run({ fps, duration: 1000 / speed });
        expect(xs.filter((x) => x > 3.1 && x < 29.9)).toEqual([]);
        const steps = xs.slice(-5, -1).flatMap((x, i, all) => (i ? [x - all[i - 1]!] : []));
        expectNear(steps, Array(3).fill((-3 * speed) / fps), 1e-4);
      }
    },
  );

  it('has a character push a crate on its way back, and stand still afterwards', () => {
    const { ground, box, character, vec, tick, back } = setUp();
    ground();
    const { hero } = character();
    hero.move(vec(3));
    tick(120);
    hero.move(vec());
    const crate = box([3, 0.5, 0]);
    const speeds = Array.from({ length: 110 }, () => (back(1), crate.getLinearVelocity().length()));
    tick(60);
    expect(hero.position.x).toBeCloseTo(0.5, 1);
    expect(at(crate).x).toBeLessThan(-0.3);
    expect(Math.max(...speeds)).toBeLessThan(4);
  });

  it('carries a character on a body that rewinds', () => {
    const { box, character, vec, choose, tick, back } = setUp();
    const lift = box([0, -0.5, 0], 'ANIMATED', [4, 1, 4]);
    const { hero, subscription } = character();
    subscription.unsubscribe();
    choose(lift);
    tick(10);
    lift.setLinearVelocity(vec(1, -1));
    tick(60);
    back(60);
    expectNear([hero.position.x, hero.position.y, +hero.isGrounded], [0, 0.95, 1], 0.02);
  });

  it('ends with a character or a scene that is disposed in mid-rewind', () => {
    const { scene, character, thrown, choose, tick, back } = setUp();
    const { hero, subscription } = character();
    const others = [character().subscription, choose(thrown(9))];
    tick(20);
    back(5);
    hero.dispose();
    expect(subscription.closed).toBe(true);
    scene.dispose();
    expect(others.map(({ closed }) => closed)).toEqual([true, true]);
  });

  it('refuses bad arguments', () => {
    const { loop, physics, rewind, thrown } = setUp();
    const body = thrown();
    const onRealTime = createRewind(loop.real, { duration: 1, while: () => false });
    expect(() => rewindBody(loop as never, physics, body)).toThrow(
      'rewindBody: rewind must be the result of createRewind',
    );
    expect(() => rewindBody(rewind, {} as never, body)).toThrow('rewindBody: physics must be');
    expect(() => rewindBody(rewind, physics, body.transformNode as never)).toThrow(
      'rewindBody: body must be a PhysicsBody',
    );
    expect(() => rewindBody(onRealTime, physics, body)).toThrow(
      '"real" does not tick together with "world"',
    );
  });

  it('gives the same poses at any frame rate', async () => {
    const runs: number[][][] = [];
    for (const fps of FRAME_RATES) {
      const rig = setUp({ speed: 1.3 }, { havok: await loadHavok() });
      rig.ground();
      const bodies = [rig.thrown(), rig.box([8, 0.5, 0]), rig.box([8, 1.5, 0])];
      bodies.slice(0, 2).forEach(rig.choose);
      const poses: number[][] = [];
      rig.loop.ticks({ phase: 'post' }).subscribe(({ index }) => {
        rig.key.held = index > 130 && index < 170;
        poses.push(bodies.flatMap(poseOf));
      });
      rig.clock.run({ fps, duration: 4100 });
      runs.push(poses.slice(0, 240));
    }
    expect(runs[0]).toHaveLength(240);
    expect(runs.slice(1)).toEqual([runs[0], runs[0]]);
  });
});
