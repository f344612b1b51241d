import { expect, it } from 'vitest';
import { describeWithBabylon } from '../packages';
import { SURFACES } from '../physics/physics-world';
import { createLevel, east, STANDING } from './character-world';

describeWithBabylon('a character that walks', (babylon) => {
  function setUp(options?: Parameters<typeof createLevel>[1]) {
    const level = createLevel(babylon, options);
    return { ...level, floor: level.ground(), ...level.spawn() };
  }

  it('falls, lands, and stands perfectly still', () => {
    const { physics, hero, node, floor, loop, sample, vec } = setUp();
    physics.teleport(hero, { position: vec(0, 5 + STANDING) });
    loop.advance(30);
    expect(hero.position.y).toBeCloseTo(STANDING + 3.75, 6);
    expect(hero.velocity.y).toBeCloseTo(-5, 6);
    expect([hero.isGrounded, hero.ground]).toEqual([false, undefined]);
    loop.advance(35);
    expect(hero.ground).toBe(floor);
    expect(node.position.y).toBeCloseTo(STANDING, 3);
    expect(new Set(sample(100, () => hero.position.y)).size).toBe(1);
    expect(hero.velocity).toEqual({ x: 0, y: 0, z: 0 });
  });

  it.each(SURFACES)('crosses the seams of a %s at its exact speed', (kind) => {
    const { box, surface, spawn, sample, loop } = createLevel(babylon);
    box([0, 0, 0], 'STATIC').shape = surface(kind);
    const { hero } = spawn(-8, 0, -4);
    loop.advance(2);
    hero.move({ x: 7, y: 99, z: 3 });
    for (const [y, isGrounded] of sample(120, () => [hero.position.y, hero.isGrounded])) {
      expect(y).toBeCloseTo(STANDING, 2);
      expect(isGrounded).toBe(true);
    }
    expect(hero.position.x).toBeCloseTo(6, 3);
    expect(hero.position.z).toBeCloseTo(2, 3);
  });

  it.each([0.05, 5, 200])('stops at a thin wall at %d m/s, and slides along it', (speed) => {
    const { hero, box, loop } = setUp();
    box([0.51, 2, 0], 'STATIC', [0.02, 4, 50]);
    hero.move({ x: speed, y: 0, z: 1 });
    loop.advance(120);
    expect(hero.position.x).toBeCloseTo(0.05, 2);
    expect(hero.position.z).toBeCloseTo(2, 2);
    expect(hero.velocity.x).toBeCloseTo(0, 2);
    expect(hero.velocity.z).toBeCloseTo(1, 2);
  });

  it('comes to rest in a sharp corner', () => {
    const { hero, box, physics, loop, sample, vec } = setUp();
    for (const side of [1, -1]) {
      const rotation = babylon.Quaternion.RotationAxis(vec(0, 1), side * 0.3);
      physics.teleport(box([0, 0, 0], 'STATIC', [20, 4, 0.2]), { position: vec(6, 2), rotation });
    }
    hero.move({ x: 6, y: 0, z: 1 });
    loop.advance(120);
    const xs = sample(30, () => hero.position.x);
    expect(xs[0]).toBeCloseTo(6 - 0.55 / Math.sin(0.3), 2);
    expect(Math.max(...xs) - Math.min(...xs)).toBeLessThan(1e-3);
  });

  it.each([3, 20, 45, 58])('goes up, stands on and goes down a slope of %d°', (degrees) => {
    const { hero, ramp, loop, sample } = setUp();
    ramp(1, degrees);
    loop.advance();
    const grounded = () => hero.isGrounded;
    hero.move(east(6));
    expect(sample(60, grounded)).not.toContain(false);
    const angle = (degrees * Math.PI) / 180;
    expect(hero.position.x).toBeCloseTo(6, 2);
    expect(hero.position.y).toBeCloseTo(5 * Math.tan(angle) + 0.5 + 0.45 / Math.cos(angle), 2);
    hero.move(east(0));
    const { x } = hero.position;
    loop.advance(120);
    expect(hero.position.x).toBe(x);
    hero.move(east(-6));
    expect(sample(60, grounded)).not.toContain(false);
    expect(hero.position.x).toBeCloseTo(0, 2);
  });

  it.each([0, 0.4])('cannot climb a steep slope with steps of %d m, and slides off', (step) => {
    const { hero, controller, physics, ramp, floor, loop, sample, vec } = setUp();
    controller.maxStepHeight = step;
    ramp(1, 65);
    hero.move(east(6));
    expect(Math.max(...sample(90, () => hero.position.y))).toBeCloseTo(STANDING, 2);
    expect(hero.isGrounded).toBe(true);
    physics.teleport(hero, { position: vec(3, 6) });
    expect(sample(30, () => hero.isGrounded)).not.toContain(true);
    loop.advance(60);
    expect(hero.ground).toBe(floor);
  });

  it('can jump out of a groove between two steep faces', () => {
    const { hero, physics, box, loop, vec } = setUp();
    for (const side of [1, -1]) {
      const rotation = babylon.Quaternion.RotationAxis(vec(0, 0, 1), side * 1.2);
      physics.teleport(box([0, 0, 0], 'STATIC', [20, 0.2, 20]), { position: vec(0, 2), rotation });
    }
    physics.teleport(hero, { position: vec(0.3, 7) });
    loop.advance(120);
    expect([hero.isGrounded, hero.velocity.y]).toEqual([true, 0]);
    expect(hero.position.y).toBeGreaterThan(3);
  });

  it.each([
    [0.1, 0.1, 3],
    [0.3, 0.3, 0.1],
    [0.3, 0.3, 3],
    [0.3, 0.4, 12],
    [0.6, 0.6, 1],
    [0.6, 0.6, 6],
  ])('climbs a step of %d m with a limit of %d m at %d m/s', (height, limit, speed) => {
    const { hero, controller, block, loop, sample } = setUp();
    controller.maxStepHeight = limit;
    block(0.5, height);
    loop.advance();
    const ticks = Math.round(60 / speed);
    hero.move(east(speed));
    expect(sample(ticks, () => hero.isGrounded)).not.toContain(false);
    expect(hero.position.x).toBeCloseTo(1, 1);
    expect(hero.position.y).toBeCloseTo(STANDING + height, 2);
    hero.move(east(-speed));
    expect(sample(ticks, () => hero.isGrounded)).not.toContain(false);
    expect(hero.position.y).toBeCloseTo(STANDING, 2);
  });

  it.each([
    [0.3, 0],
    [0.15, 0.1],
    [0.33, 0.3],
    [0.7, 0.6],
  ])('is stopped by a step of %d m with a limit of %d m', (height, limit) => {
    for (const speed of [1, 10]) {
      const { hero, controller, block, loop } = setUp();
      controller.maxStepHeight = limit;
      block(1, height);
      hero.move(east(speed));
      loop.advance(120);
      expect(hero.position.x).toBeLessThan(0.7);
      expect(hero.position.y).toBeCloseTo(STANDING, 2);
    }
  });

  it.each([1, 4, 9])('takes narrow stairs up and down at %d m/s without leaving them', (speed) => {
    const { hero, controller, block, loop, sample } = setUp();
    controller.maxStepHeight = 0.25;
    for (let i = 0; i < 10; i++) block(1 + i * 0.25, (i + 1) * 0.2);
    loop.advance();
    hero.move(east(speed));
    expect(sample(360 / speed, () => hero.isGrounded)).not.toContain(false);
    expect(hero.position.x).toBeCloseTo(6, 1);
    expect(hero.position.y).toBeCloseTo(STANDING + 2, 2);
    hero.move(east(-speed));
    expect(sample(360 / speed, () => hero.isGrounded)).not.toContain(false);
    expect(hero.position.y).toBeCloseTo(STANDING, 2);
  });

  it('walks off a ledge, and falls', () => {
    const { hero, controller, physics, block, floor, loop, sample, vec } = setUp();
    controller.maxStepHeight = 0.3;
    block(1, 3);
    physics.teleport(hero, { position: vec(2, 3 + STANDING) });
    hero.move(east(-3));
    loop.advance(30);
    expect(sample(30, () => hero.isGrounded)).not.toContain(true);
    loop.advance(30);
    expect(hero.ground).toBe(floor);
  });

  it.each([30, 60, 240])('jumps to the height that its speed gives, at %d Hz', (hz) => {
    const { hero, loop, sample } = setUp({ hz });
    hero.gravityFactor = 2;
    loop.advance(2);
    hero.jump(10);
    expect(hero.isGrounded).toBe(false);
    expect(Math.max(...sample(hz + 2, () => hero.position.y))).toBeCloseTo(STANDING + 2.5, 3);
    expect(hero.isGrounded).toBe(true);
  });

  it('jumps as high along a wall, and falls at once from a ceiling', () => {
    const { hero, block, box, loop, sample } = setUp();
    block(0.5, 10);
    hero.move(east(5));
    loop.advance(5);
    hero.jump(5);
    expect(Math.max(...sample(70, () => hero.position.y))).toBeCloseTo(STANDING + 1.25, 2);
    box([0, 3, 0], 'STATIC', [10, 1, 10]);
    hero.jump(10);
    loop.advance(5);
    expect(hero.velocity.y).toBeLessThanOrEqual(0);
    expect(hero.position.y).toBeCloseTo(2.5 - STANDING, 2);
  });

  it('does not squeeze under a ceiling that comes down, or up a step below one', () => {
    const { hero, controller, block, box, loop } = setUp();
    controller.maxStepHeight = 0.4;
    block(1, 0.3);
    box([0, 2.5, 0], 'STATIC', [10, 1, 10]);
    hero.move(east(4));
    loop.advance(90);
    expect(hero.position.x).toBeLessThan(0.8);
    expect(hero.position.y).toBeLessThan(2.003 - STANDING);
    expect(hero.isGrounded).toBe(true);
  });

  it('does not fall through a mesh of more triangles than a query returns', () => {
    const { scene, box, spawn, loop } = createLevel(babylon);
    const mesh = babylon.MeshBuilder.CreateGround('fine', {
      width: 4,
      height: 4,
      subdivisions: 80,
    });
    box([0, 0, 0], 'STATIC').shape = new babylon.PhysicsShapeMesh(mesh, scene);
    const { hero } = spawn(-1, 3);
    hero.jump(-40);
    hero.move(east(2));
    loop.advance(60);
    expect(hero.position.x).toBeCloseTo(1, 2);
    expect(hero.position.y).toBeCloseTo(STANDING, 2);
  });

  it('passes through what its filter leaves out, and ignores what its node carries', () => {
    const { hero, node, controller, block, box, loop } = setUp();
    block(1, 3, 1).shape!.filterMembershipMask = 2;
    controller.shape.filterCollideMask = ~2;
    const sword = box([0.6, 0, 0], 'ANIMATED');
    sword.transformNode.parent = node;
    sword.disablePreStep = false;
    hero.move(east(4));
    loop.advance(60);
    expect(hero.position.x).toBeCloseTo(4, 3);
  });

  it('crouches with `setShapeOptions`, and stays on the ground', () => {
    const { hero, controller, box, loop, sample } = setUp();
    box([3, 1.7, 0], 'STATIC', [2, 1, 10]);
    hero.move(east(4));
    loop.advance(60);
    controller.setShapeOptions({ capsuleHeight: 1, capsuleRadius: 0.4 });
    expect(sample(60, () => hero.isGrounded)).not.toContain(false);
    expect(hero.position.x).toBeGreaterThan(5);
  });

  it('walks on a wall if its `up` points away from the wall', () => {
    const { scene, physics, box, loop, vec } = createLevel(babylon);
    const wall = box([-0.5, 0, 0], 'STATIC', [1, 50, 50]);
    const shape = new babylon.PhysicsShapeSphere(vec(), 0.5, scene);
    const controller = new babylon.PhysicsCharacterController(vec(2), { shape }, scene);
    controller.up = vec(1);
    controller.footOffset = 0.5;
    const hero = physics.addCharacter(controller, new babylon.TransformNode('hero', scene));
    hero.move(vec(0, 3));
    loop.advance(60);
    expect(hero.ground === wall).toBe(true);
    expect(hero.position.x).toBeCloseTo(0.55, 3);
    expect(hero.position.y).toBeCloseTo(3, 3);
  });

  it('walks in a far region of a large world', () => {
    const { box, spawn, loop } = createLevel(babylon, { regionRadius: 1000 });
    box([1e6, -0.5, 0], 'STATIC', [100, 1, 100]);
    const { hero } = spawn(1e6, 1);
    hero.move(east(3));
    loop.advance(60);
    expect(hero.position.x).toBeCloseTo(1e6 + 3, 3);
    expect(hero.position.y).toBeCloseTo(STANDING, 3);
  });
});
