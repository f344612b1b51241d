import { expect, it } from 'vitest';
import { describeWithBabylon } from './packages';
import { at, createWorld, STEP } from './physics-world';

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
    30_000,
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
