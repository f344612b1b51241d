import { createPhysics } from 'tickstream/babylon';
import { expect, it } from 'vitest';
import { describeWithBabylon } from '../packages';
import { at, createWorld, FRAME_RATES, loadHavok, STEP } from './physics-world';

const [ALWAYS_ACTIVE, ALWAYS_INACTIVE] = [1, 2];

describeWithBabylon('physics in slow and stopped time', (babylon) => {
  it.each([1, 4].flatMap((n) => [0.25, 0.1, 0.05, 0.02, 0.01].map((scale) => [scale, n])))(
    'leaves nothing asleep in mid-air at scale %d in %i substeps',
    (scale, substeps) => {
      const { loop, world, box, vec } = createWorld(babylon, { substeps });
      const [thrown, drifting] = [box([0, 0, 0]), box([0, 0, 5])];
      thrown.setLinearVelocity(vec(1, 3));
      drifting.setGravityFactor(0);
      drifting.setLinearVelocity(vec(0.5));
      world.scale = scale;
      loop.advance(Math.round(30 / scale));
      world.scale = 1;
      loop.advance(60);
      expect(at(thrown).y).toBeCloseTo(-6.75, 1);
      expect(at(drifting).x).toBeCloseTo(0.75, 2);
    },
  );

  it('keeps thin instances awake, and sleepers asleep', () => {
    const { scene, loop, world, vec } = createWorld(babylon);
    const { BOX } = babylon.PhysicsShapeType;
    const mesh = babylon.MeshBuilder.CreateBox('crates', {}, scene);
    for (const x of [5, 10]) mesh.thinInstanceAdd(babylon.Matrix.Translation(x, 0, 0));
    const { body } = new babylon.PhysicsAggregate(mesh, BOX, { mass: 1 });
    const sleeper = babylon.MeshBuilder.CreateBox('sleeper', {}, scene);
    const asleep = new babylon.PhysicsAggregate(sleeper, BOX, { mass: 1, startAsleep: true });
    body.setLinearVelocity(vec(1, 3));
    world.scale = 0.02;
    loop.advance(1500);
    world.scale = 1;
    loop.advance(60);
    for (const index of [0, 1]) expect(body.getObjectCenterWorld(index).y).toBeCloseTo(-6.75, 1);
    expect(at(asleep.body).y).toBe(0);
  });

  it("gives each body its user's setting for sleep back", () => {
    const { plugin, loop, world, physics, box, ground } = createWorld(babylon);
    const floor = ground();
    const bodies = [0, 3, 6, 9].map((x) => box([x, 0.5, 0]));
    plugin.setActivationControl(bodies[1]!, ALWAYS_ACTIVE);
    world.scale = 0.02;
    loop.advance(10);
    plugin.setActivationControl(bodies[2]!, ALWAYS_ACTIVE);
    plugin.setActivationControl(bodies[3]!, ALWAYS_INACTIVE);
    loop.advance(10);
    world.scale = 1;
    const awake = new Set();
    physics.collision$.subscribe(({ a, b }) => awake.add(a === floor ? b : a));
    loop.advance(300);
    awake.clear();
    loop.advance(5);
    expect(bodies.map((body) => awake.has(body))).toEqual([false, true, true, false]);
  });

  it('keeps a setting for sleep that was made before it took over', () => {
    const { scene, plugin, loop, world, physics, box, ground } = createWorld(babylon);
    physics.dispose();
    ground();
    plugin.setActivationControl(box([0, 0.5, 0]), ALWAYS_ACTIVE);
    const { collision$ } = createPhysics(world, scene);
    world.scale = 0.02;
    loop.advance(10);
    world.scale = 1;
    const types: string[] = [];
    collision$.subscribe(({ type }) => types.push(type));
    loop.advance(200);
    expect(types).toHaveLength(200);
  });

  /** How high a body with restitution 0.8 rises after a drop of 2 m. */
  async function rebound(shape: 'ball' | 'box', scale: number, fps = 60, substeps = 1) {
    const stage = createWorld(babylon, { havok: await loadHavok(), substeps, render: false });
    const { clock, world, physics } = stage;
    stage.ground();
    const body = stage[shape]([0, 2.5, 0]);
    body.shape!.material = { restitution: 0.8 };
    const slow = world.timeline('slow');
    physics.bind(slow, body);
    slow.scale = scale;
    let height = 0;
    slow.tick$.subscribe(({ time }) => {
      if (time > 800) height = Math.max(height, at(body).y - 0.5);
    });
    clock.run({ fps, duration: 1400 / scale });
    return height;
  }

  it.each(['ball', 'box'] as const)(
    'bounces a slowed %s as high, within a tenth',
    async (shape) => {
      const normal = await rebound(shape, 1);
      expect(normal).toBeGreaterThan(1.1);
      const slowed = [
        await rebound(shape, 0.5),
        await rebound(shape, 0.05),
        await rebound(shape, 0.1, 60, 3),
      ];
      const byFrameRate = new Set<number>();
      for (const fps of FRAME_RATES) byFrameRate.add(await rebound(shape, 0.1, fps));
      expect(byFrameRate.size).toBe(1);
      for (const height of [...slowed, ...byFrameRate]) {
        expect(Math.abs(height / normal - 1)).toBeLessThan(0.1);
      }
    },
  );

  it('bounces and drifts a slowed ball where there is no gravity', () => {
    const { loop, world, physics, box, ball, vec } = createWorld(babylon, { gravity: 0 });
    box([1.2, 0, 0], 'STATIC');
    const [body, slow] = [ball([0, 0, 0], 0.8), world.timeline('slow')];
    physics.bind(slow, body);
    slow.scale = 0.1;
    body.setLinearVelocity(vec(0.5));
    loop.advance(400);
    expect(body.getLinearVelocity().x).toBeCloseTo(-0.4, 2);
    expect(at(body).y).toBeCloseTo(0, 6);
  });

  it.each(['its scale', 'disposal', 'disposal in mid-step'])(
    'leaves gravity and other bodies alone, during slow motion and after its end by %s',
    (end) => {
      const { scene, plugin, loop, world, physics, box, ground, vec } = createWorld(babylon);
      ground();
      const [slowed, falling, resting] = [box([0, 0.5, 0]), box([5, 99, 0]), box([9, 0.5, 0])];
      const sleeper = babylon.MeshBuilder.CreateBox('sleeper', {}, scene);
      sleeper.position.set(20, 5, 0);
      const { body: asleep } = new babylon.PhysicsAggregate(sleeper, babylon.PhysicsShapeType.BOX, {
        mass: 1,
        startAsleep: true,
      });
      const slow = world.timeline('slow');
      physics.bind(slow, slowed);
      slow.scale = 0.1;
      loop.advance(30);
      falling.setGravityFactor(0.5);
      loop.advance(60);
      expect(falling.getLinearVelocity().y).toBeCloseTo(-10, 3);
      expect([falling.getGravityFactor(), resting.getGravityFactor()]).toEqual([0.5, 1]);
      expect(at(asleep).y).toBe(5);

      if (end === 'its scale') slow.scale = 1;
      else if (end === 'disposal') physics.dispose();
      else {
        slowed.setCollisionCallbackEnabled(true);
        plugin.onCollisionObservable.add(() => physics.dispose());
      }
      loop.advance();
      physics.dispose();
      for (const body of [slowed, resting, asleep]) body.setLinearVelocity(vec(0, 1));
      plugin.executeStep(0.01, []);
      for (const body of [slowed, resting, asleep]) {
        expect(body.getLinearVelocity().y).toBeCloseTo(0.9, 3);
      }
    },
  );

  it.each([0.25, 0.1, 0.01, 0.001])('keeps a stack in touch at scale %d', (scale) => {
    const { loop, world, physics, box, ground } = createWorld(babylon);
    const slow = world.timeline('slow');
    ground();
    const stack = [0, 1, 2, 3].map((i) => box([i * 0.05, 0.5 + i, 0]));
    for (const body of stack) physics.bind(slow, body);
    const types: string[] = [];
    physics.collision$.subscribe(({ type }) => type === 'stay' || types.push(type));
    loop.advance(10);
    types.length = 0;
    slow.scale = scale;
    let highest = 0;
    slow.tick$.subscribe(() => (highest = Math.max(highest, at(stack[3]!).y)));
    loop.advance(400);
    expect(highest).toBeLessThan(3.502);
    expect(types).toEqual([]);
  });

  it('does not launch a ball whose impact starts the slow motion', async () => {
    // A Havok that has held other bodies now and then misses a bounce, at any scale.
    const havok = await loadHavok();
    const { loop, world, physics, ball, ground, vec } = createWorld(babylon, { havok });
    ground();
    const [body, slow] = [ball([0, 2.5, 0], 0.8), world.timeline('slow')];
    body.setLinearVelocity(vec(3));
    physics.bind(slow, body);
    physics.collision$.subscribe(() => (slow.scale = 0.1));
    loop.advance(45);
    expect(body.getLinearVelocity().y).toBeCloseTo(5, 0);
  });

  it('passes a hit on to a resting body just after a slowdown', () => {
    const { loop, world, physics, box, ball, ground, vec } = createWorld(babylon);
    ground();
    const [crate, slow] = [box([0, 0.5, 0]), world.timeline('slow')];
    physics.bind(slow, crate);
    loop.advance(10);
    slow.scale = 0.1;
    ball([-2, 0.6, 0]).setLinearVelocity(vec(10));
    loop.advance(15);
    expect(crate.getLinearVelocity().x).toBeGreaterThan(5);
  });

  it('moves a creeping body in every tick', () => {
    const { loop, world, physics, box, vec } = createWorld(babylon, { gravity: 0 });
    const [body, slow] = [box([0, 0, 0]), world.timeline('slow')];
    physics.bind(slow, body);
    slow.scale = 0.1;
    body.setLinearVelocity(vec(0.6));
    for (let tick = 1; tick <= 30; tick++) {
      loop.advance();
      expect(at(body).x).toBeCloseTo(tick / 1000, 5);
    }
  });

  it.each([1, 3])('reports only real partings of a frozen stack, in %i substeps', (substeps) => {
    const { loop, world, physics, box, ground, vec } = createWorld(babylon, { substeps });
    const slow = world.timeline('slow');
    ground();
    const stack = [box([0, 0.5, 0]), box([0, 1.5, 0])];
    for (const body of stack) physics.bind(slow, body);
    const types: string[] = [];
    physics.collision$.subscribe(({ type }) => type === 'stay' || types.push(type));
    loop.advance(10);
    for (const scale of [0, 1, 0, 1, 0]) {
      slow.scale = scale;
      loop.advance(10);
    }
    expect(types).toEqual(['start', 'start']);
    physics.teleport(stack[1]!, { position: vec(0, 20) });
    slow.scale = 1;
    loop.advance(10);
    expect(types).toEqual(['start', 'start', 'end']);
  });

  it.each([
    [0.1, 20, 0.1],
    [0.5, 3, 0],
    [0.25, 3, 0],
  ])('draws an even turn at scale %d, %d rad/s and %d m/s', (scale, spin, speed) => {
    const { scene, clock, world, physics, box, vec } = createWorld(babylon, { gravity: 0 });
    const [body, slow] = [box([0, 0, 0]), world.timeline('slow')];
    physics.bind(slow, body);
    slow.scale = scale;
    physics.teleport(body, {
      position: vec(),
      rotation: babylon.Quaternion.RotationAxis(vec(1), 0.7),
    });
    body.setAngularVelocity(vec(0, spin));
    body.setLinearVelocity(vec(speed));
    const yaws: number[] = [];
    const { rotationQuaternion } = body.transformNode;
    scene.onBeforeRenderObservable.add(() => yaws.push(rotationQuaternion!.toEulerAngles().y));
    for (let frame = 0; frame < 60; frame++) clock.advance(STEP / 2);
    const even = (spin * scale) / 120;
    for (let i = 5; i < 60; i++) expect((yaws[i]! - yaws[i - 1]!) / even).toBeCloseTo(1, 1);
  });

  it.each(['loop', 'world', 'bound'] as const)(
    'loses the forces of frames while the %s timeline is paused',
    (paused) => {
      for (const ticks of [0, 2]) {
        const { clock, loop, world, physics, box, vec } = createWorld(babylon, { gravity: 0 });
        const [body, bound] = [box([0, 0, 0]), world.timeline('bound')];
        physics.bind(bound, body);
        if (ticks) loop.advance(ticks);
        ({ loop, world, bound })[paused].pause();
        const push = () => {
          body.applyForce(vec(60), at(body));
          body.applyTorque(vec(60));
        };
        push();
        loop.frame$.subscribe(push);
        for (let frame = 0; frame < 60; frame++) clock.advance(STEP);
        expect(body.getLinearVelocity().x).toBe(0);
        expect(body.getAngularVelocity().x).toBe(0);
      }
    },
  );
});
