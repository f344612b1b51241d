import { expect, it } from 'vitest';
import { describeWithBabylon } from '../packages';
import { at, loadHavok } from '../physics/physics-world';
import { createLevel, east, STANDING } from './character-world';

describeWithBabylon('a character on a platform', (babylon) => {
  function setUp(options?: Parameters<typeof createLevel>[1]) {
    const level = createLevel(babylon, options);
    const platform = level.box([0, -0.5, 0], 'ANIMATED', [12, 1, 12]);
    const rider = level.spawn(4);
    level.loop.advance(2);
    const start = level.on(platform, rider.hero.position);
    /** The furthest that the rider gets from its place in `ticks`. It must stay on the ground. */
    const drift = (ticks: number) =>
      Math.max(
        ...level.sample(ticks, () => {
          expect(rider.hero.ground === platform).toBe(true);
          return level.on(platform, rider.hero.position).subtract(start).length();
        }),
      );
    return { ...level, ...rider, platform, drift };
  }

  it.each(['velocity', 'target', 'TELEPORT', 'ACTION'] as const)(
    'keeps its place while the platform moves, rises and falls by its %s',
    (how) => {
      const { platform, world, vec, drift } = setUp({ substeps: 2 });
      if (how === 'TELEPORT' || how === 'ACTION') {
        platform.setPrestepType(babylon.PhysicsPrestepType[how]);
      }
      let [x, y] = [0, -0.5];
      world.tick$.subscribe(({ index, deltaSeconds }) => {
        const velocity = vec(3, index % 60 < 30 ? 15 : -15);
        x += velocity.x * deltaSeconds;
        y += velocity.y * deltaSeconds;
        if (how === 'velocity') platform.setLinearVelocity(velocity);
        else if (how !== 'target') at(platform).set(x, y, 0);
        else platform.setTargetTransform(vec(x, y), babylon.Quaternion.Identity());
      });
      expect(drift(200)).toBeLessThan(1e-3);
      expect(at(platform).x).toBeCloseTo(10, 2);
    },
  );

  it('keeps its place on a turntable for half a minute, and turns with it', () => {
    const { hero, node, platform, vec, drift } = setUp({ render: false });
    hero.facing = 1;
    platform.setAngularVelocity(vec(0, 3));
    expect(drift(1800)).toBeLessThan(1e-3);
    const forward = vec(Math.sin(1), 0, Math.cos(1)).applyRotationQuaternion(
      platform.transformNode.rotationQuaternion!,
    );
    expect(node.forward.subtract(forward).length()).toBeLessThan(1e-4);
    expect(hero.facing).toBeCloseTo(Math.atan2(forward.x, forward.z), 4);
    expect(hero.velocity).toEqual({ x: 0, y: 0, z: 0 });
  });

  it('turns only once if its node is a child of the turntable', () => {
    const { hero, node, platform, vec, drift } = setUp();
    node.setParent(platform.transformNode);
    platform.setAngularVelocity(vec(0, 1));
    expect(drift(60)).toBeLessThan(1e-3);
    expect(hero.facing).toBeCloseTo(1, 2);
    expect(node.forward.subtract(platform.transformNode.forward).length()).toBeLessThan(1e-4);
    expect(node.position.x).toBeCloseTo(4, 3);
  });

  it('stays upright and in place on a platform that rocks', () => {
    const { node, platform, world, vec, drift, on, hero } = setUp();
    world.tick$.subscribe(({ index }) => {
      const rotation = babylon.Quaternion.RotationAxis(
        vec(0, 0, 1),
        0.3 * Math.sin(((index - 1) * Math.PI) / 30),
      );
      platform.setTargetTransform(vec(0, -0.5), rotation);
    });
    expect(drift(300)).toBeLessThan(0.3);
    expect(on(platform, hero.position).x).toBeCloseTo(4, 1);
    expect(node.up.y).toBeCloseTo(1, 6);
  });

  it.each([
    [1, 0.1],
    [0.1, 1],
    [1, 0],
    [0, 1],
    [2, 0.5],
  ])('keeps its place with the platform at scale %d and itself at %d', (outer, own) => {
    const { hero, platform, physics, world, vec, drift } = setUp();
    const [platformTime, heroTime] = [world.timeline('platform'), world.timeline('hero')];
    physics.bind(platformTime, platform);
    physics.bind(heroTime, hero);
    platform.setLinearVelocity(vec(2, -4));
    platform.setAngularVelocity(vec(0, 2));
    expect(drift(20)).toBeLessThan(1e-3);
    [platformTime.scale, heroTime.scale] = [outer, own];
    expect(drift(60)).toBeLessThan(1e-3);
    platform.setLinearVelocity(vec(2, 4));
    expect(drift(60)).toBeLessThan(1e-3);
    platformTime.scale = heroTime.scale = 1;
    expect(drift(20)).toBeLessThan(1e-3);
  });

  it.each([0, 3])('comes down where it jumped, on a platform that rises at %d m/s', (rise) => {
    const { hero, platform, loop, vec, on, sample } = setUp();
    platform.setLinearVelocity(vec(5, rise));
    loop.advance(5);
    hero.jump(5);
    const heights = sample(65, () => on(platform, hero.position).y - 0.5 - STANDING);
    expect(Math.max(...heights)).toBeCloseTo(1.25, 2);
    expect(hero.ground === platform).toBe(true);
    expect(on(platform, hero.position).x).toBeCloseTo(4, 3);
  });

  it('is not launched by a fast platform when it jumps in slow motion', () => {
    const { hero, platform, physics, world, loop, vec } = setUp();
    const slow = world.timeline('slow');
    physics.bind(slow, hero);
    slow.scale = 0.1;
    platform.setLinearVelocity(vec(2));
    loop.advance(5);
    hero.jump(5);
    loop.advance();
    slow.scale = 1;
    const { x } = hero.position;
    loop.advance(30);
    expect(hero.position.x - x).toBeCloseTo(1, 2);
  });

  it('is caught by a lift that overtakes its jump', () => {
    const { hero, platform, loop, vec, drift } = setUp();
    hero.jump(5);
    loop.advance(3);
    platform.setLinearVelocity(vec(0, 12));
    loop.advance(4);
    expect(drift(30)).toBeLessThan(1e-3);
  });

  it('is scraped off by a wall, and left on the floor by a lift that sinks through it', () => {
    const { hero, platform, box, loop, vec } = setUp();
    box([5.5, 1.1, 0], 'STATIC', [1, 2, 20]);
    const floor = box([0, -1.5, 0], 'STATIC', [100, 1, 100]);
    platform.setLinearVelocity(vec(2));
    loop.advance(60);
    expect(hero.position.x).toBeCloseTo(4.55, 2);
    platform.setLinearVelocity(vec(0, -2));
    loop.advance(60);
    expect(hero.ground === floor).toBe(true);
    expect(hero.position.y).toBeCloseTo(STANDING - 1, 2);
  });

  it('is shoved by a moving wall, but never through a static one', () => {
    const { hero, box, loop, vec, sample } = setUp();
    box([1, 1, 0], 'ANIMATED', [1, 2, 10]).setLinearVelocity(vec(3));
    box([5.6, 1, 0], 'STATIC', [0.2, 2, 20]);
    loop.advance(60);
    expect(hero.position.x).toBeCloseTo(4.95, 2);
    expect(Math.max(...sample(90, () => hero.position.x))).toBeLessThan(5.1);
  });

  it.each(['teleported', 'disposed'])('stays behind, and falls, if the platform is %s', (how) => {
    const { hero, platform, physics, loop, vec } = setUp();
    if (how === 'disposed') platform.dispose();
    else physics.teleport(platform, { position: vec(100) });
    loop.advance(30);
    expect(hero.isGrounded).toBe(false);
    expect(hero.position.x).toBe(4);
    expect(hero.position.y).toBeCloseTo(STANDING - 1.25, 2);
  });

  it.each([
    ['beside it', 0.86, 0],
    ['behind it', -0.86, 0],
    ['on its head', 0, 1.86],
    ['under its feet', 0, -1],
  ])('shares a fast platform with a character %s', (_, x, y) => {
    const { hero, platform, physics, spawn, loop, vec, on } = setUp();
    if (y < 0) physics.teleport(hero, { position: vec(4, STANDING + 1.86) });
    const { hero: other } = spawn(4 + x, Math.max(0, y));
    loop.advance(10);
    const places = () => [hero, other].map(({ position }) => on(platform, position));
    const before = places();
    platform.setLinearVelocity(vec(12, 3));
    loop.advance(120);
    for (const [i, place] of places().entries()) {
      expect(place.subtract(before[i]!).length()).toBeLessThan(5e-3);
    }
  });

  it.each([1, -1])('leaves cargo in place, and pushes it, on a platform that goes %d', (way) => {
    const { hero, platform, world, box, loop, vec, on } = setUp();
    const crate = box([3, 0.5, 0]);
    world.tick$.subscribe(({ time }) => {
      platform.setLinearVelocity(vec(way * Math.min(8, time / 500)));
    });
    loop.advance(300);
    expect(on(platform, at(crate)).x).toBeCloseTo(3, 1);
    hero.move(east(-2));
    loop.advance(120);
    expect(Math.abs(on(platform, at(crate)).x + 1)).toBeLessThan(0.25);
  });

  it('rides one of many thin instances', () => {
    const { crates, spawn, loop, vec } = createLevel(babylon, { gravity: -10 });
    const { body } = crates([0, -0.5, 0], [5, -0.5, 0]);
    body.setMotionType(babylon.PhysicsMotionType.ANIMATED);
    const { hero } = spawn(5);
    loop.advance(2);
    body.setLinearVelocity(vec(0, 0, 2), 1);
    loop.advance(60);
    expect(hero.position.z).toBeCloseTo(2, 3);
  });
});

describeWithBabylon('a character among dynamic bodies', (babylon) => {
  function setUp(options?: Parameters<typeof createLevel>[1]) {
    const level = createLevel(babylon, options);
    level.ground();
    const crate = level.box([2, 0.5, 0]);
    crate.setMassProperties({ mass: 20 });
    return { ...level, crate, ...level.spawn() };
  }

  it('pushes a crate straight ahead at its own speed, and tells Babylon', () => {
    const { hero, controller, crate, loop, sample } = setUp();
    const pushed = new Set<unknown>();
    controller.onTriggerCollisionObservable.add(({ collider }) => pushed.add(collider));
    hero.move(east(2));
    loop.advance(60);
    const gaps = sample(120, () => at(crate).x - hero.position.x);
    expect(Math.min(...gaps)).toBeGreaterThan(0.94);
    expect(Math.max(...gaps)).toBeLessThan(0.97);
    expect(hero.position.x).toBeGreaterThan(5.7);
    expect(hero.velocity.x).toBeGreaterThan(1.8);
    expect(crate.transformNode.up.y).toBeCloseTo(1, 3);
    expect(pushed.size === 1 && pushed.has(crate)).toBe(true);
  });

  it('cannot push a crate that is too heavy for its strength', () => {
    const { hero, controller, crate, loop } = setUp();
    controller.characterStrength = 30;
    hero.move(east(2));
    loop.advance(180);
    expect(at(crate).x).toBeCloseTo(2, 1);
    expect(hero.velocity.x).toBeCloseTo(0, 1);
  });

  it('does not push a crate into a wall', () => {
    const { hero, crate, block, loop } = setUp();
    block(4, 3);
    hero.move(east(6));
    loop.advance(180);
    expect(at(crate).x).toBeCloseTo(3.5, 1);
    expect(hero.position.x).toBeCloseTo(2.55, 1);
  });

  it.each([
    [0.25, 1, 0.25],
    [1, 0.25, 0.25],
    [0.25, 0.25, 0.25],
    [1, 0, 0],
  ])('at scale %d pushes a crate at scale %d without launching it', (own, other, pace) => {
    const { hero, crate, physics, world, loop, sample, vec } = setUp();
    physics.teleport(hero, { position: vec(1.05, STANDING) });
    loop.advance(10);
    const [heroTime, crateTime] = [world.timeline('hero'), world.timeline('crate')];
    physics.bind(heroTime, hero);
    physics.bind(crateTime, crate);
    [heroTime.scale, crateTime.scale] = [own, other];
    hero.move(east(4));
    expect(Math.max(...sample(120, () => crate.getLinearVelocity().x))).toBeLessThan(4.01);
    expect(Math.abs(at(crate).x - 2 - 8 * pace)).toBeLessThan(0.25);
  });

  it('stands on a crate, and rides it', () => {
    const { hero, crate, physics, loop, vec } = setUp();
    physics.teleport(hero, { position: vec(2, 3) });
    loop.advance(60);
    expect(hero.ground === crate).toBe(true);
    crate.setLinearVelocity(vec(3));
    loop.advance(90);
    expect(at(crate).x).toBeGreaterThan(2.5);
    expect(hero.position.x).toBeCloseTo(at(crate).x, 2);
  });

  it('weighs a raft down by its `characterMass`', () => {
    const { box, spawn, loop } = createLevel(babylon);
    const raft = box([0, -0.5, 0], 'DYNAMIC', [4, 1, 4]);
    raft.setMassProperties({ mass: 800 });
    raft.setGravityFactor(0);
    const { hero, controller } = spawn();
    controller.characterMass = 80;
    loop.advance(60);
    expect(raft.getLinearVelocity().y).toBeCloseTo(-1, 1);
    expect(hero.ground === raft).toBe(true);
  });

  it('is not moved by a ball, which bounces off', async () => {
    // A Havok that has held other bodies sometimes loses the bounce, also off a static body.
    const { hero, ball, loop, vec } = setUp({ havok: await loadHavok() });
    const shot = ball([-3, 1.2, 0], 0.8);
    shot.setLinearVelocity(vec(15));
    loop.advance(30);
    expect(shot.getLinearVelocity().x).toBeLessThan(0);
    expect(hero.position.x).toBe(0);
  });
});
