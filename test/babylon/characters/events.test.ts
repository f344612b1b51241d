import type { PhysicsBody } from '@babylonjs/core';
import { expect, it } from 'vitest';
import { describeWithBabylon } from '../packages';
import { loadHavok, SURFACES } from '../physics/physics-world';
import { createLevel, east, STANDING } from './character-world';

describeWithBabylon("a character's events", (babylon) => {
  function setUp(options?: Parameters<typeof createLevel>[1]) {
    const level = createLevel(babylon, options);
    const character = level.spawn();
    const { body } = character.hero;
    const events: { type: string; a: PhysicsBody; b: PhysicsBody }[] = [];
    level.physics.collision$.subscribe((event) => events.push(event));
    level.physics.trigger$.subscribe((event) => events.push(event));
    /** The starts and ends between the character and one other body. */
    const between = (other: PhysicsBody) =>
      events
        .filter(({ a, b }) => (a === body && b === other) || (a === other && b === body))
        .map(({ type }) => type)
        .filter((type) => type !== 'stay');
    return { ...level, ...character, between };
  }

  it.each(SURFACES)('has one contact with a %s from landing to jump', (kind) => {
    const { hero, box, surface, loop, between } = setUp({ substeps: 3 });
    const floor = box([0, 0, 0], 'STATIC');
    floor.shape = surface(kind);
    hero.move(east(4));
    loop.advance(60);
    expect(between(floor)).toEqual(['start']);
    hero.jump(4);
    loop.advance(20);
    expect(between(floor)).toEqual(['start', 'end']);
    loop.advance(40);
    expect(between(floor)).toEqual(['start', 'end', 'start']);
  });

  it('gives the point, normal and impulse of a landing, in the tick of the landing', () => {
    const { hero, controller, physics, ground, loop, vec } = setUp();
    ground();
    controller.characterMass = 70;
    physics.teleport(hero, { position: vec(1, 5 + STANDING) });
    const seen: unknown[] = [];
    physics.collision$.subscribe(({ type, a, point, normal, impulse }) => {
      if (type === 'start') seen.push(a === hero.body, hero.isGrounded, point, normal!.y, impulse);
    });
    loop.advance(70);
    const near = (value: number, digits = 3) => expect.closeTo(value, digits);
    const point = { x: near(1), y: near(0), z: near(0) };
    expect(seen).toEqual([true, true, point, near(-1), near(700, -1.5)]);
  });

  it.each(['STATIC', 'ANIMATED', 'DYNAMIC'] as const)(
    'starts and ends once at a %s box',
    (kind) => {
      const { hero, ground, box, loop, between } = setUp({ substeps: 2 });
      ground();
      const other = box([2, 0.5, 0], kind);
      hero.move(east(3));
      loop.advance(120);
      hero.move(east(0));
      loop.advance(kind === 'DYNAMIC' ? 1 : 200);
      expect(between(other)).toEqual(['start']);
      hero.move(east(-3));
      loop.advance(30);
      expect(between(other)).toEqual(['start', 'end']);
    },
  );

  it('starts and ends once for a ball that bounces off, with its impulse', async () => {
    // A Havok that has held other bodies sometimes loses the bounce, also off a static body.
    const { ground, ball, physics, loop, vec, between } = setUp({ havok: await loadHavok() });
    ground();
    const shot = ball([-3, 1.2, 0], 0.8);
    shot.setGravityFactor(0);
    shot.setLinearVelocity(vec(20));
    let impulse = 0;
    physics.collision$.subscribe((event) => {
      if (event.a === shot || event.b === shot) impulse += event.impulse;
    });
    loop.advance(60);
    expect(shot.getLinearVelocity().x).toBeCloseTo(-15.9, 0);
    expect(between(shot)).toEqual(['start', 'end']);
    expect(impulse).toBeCloseTo(20 - shot.getLinearVelocity().x, 0);
  });

  it('meets another character once, and neither passes the other', () => {
    const { hero, ground, spawn, loop, between } = setUp();
    ground();
    const { hero: rival } = spawn(4);
    hero.move(east(9));
    rival.move(east(-9));
    loop.advance(60);
    expect(rival.position.x - hero.position.x).toBeCloseTo(0.85, 2);
    expect(between(rival.body)).toEqual(['start']);
    hero.move(east(-12));
    loop.advance(30);
    expect(between(rival.body)).toEqual(['start', 'end']);
  });

  it('parts from a character that was made in the same place', () => {
    const { hero, ground, spawn, loop } = setUp();
    ground();
    const { hero: twin } = spawn();
    loop.advance(60);
    const [a, b] = [hero.position, twin.position];
    expect(Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z)).toBeGreaterThan(0.84);
    expect(Math.max(a.y, b.y)).toBeLessThan(3);
    expect(Math.min(a.y, b.y)).toBeCloseTo(STANDING, 2);
  });

  it.each(['STATIC', 'ANIMATED', 'DYNAMIC'] as const)('goes through a %s trigger', (kind) => {
    const { hero, ground, trigger, loop, between } = setUp();
    ground();
    const zone = trigger([2, 1, 0], kind);
    loop.advance(200);
    hero.move(east(4));
    loop.advance(30);
    hero.move(east(0));
    loop.advance(200);
    expect(between(zone)).toEqual(['enter']);
    hero.move(east(4));
    loop.advance(30);
    expect(between(zone)).toEqual(['enter', 'exit']);
    expect(hero.position.x).toBeCloseTo(4, 3);
  });

  it('keeps its contacts through a hit-stop', () => {
    const { hero, ground, trigger, physics, world, loop, between } = setUp();
    const [floor, zone, time] = [ground(), trigger([0, 1, 0]), world.timeline('hero')];
    physics.bind(time, hero);
    for (const scale of [1, 0, 0.01, 1]) {
      time.scale = scale;
      loop.advance(20);
    }
    expect([between(floor), between(zone)]).toEqual([['start'], ['enter']]);
  });

  it.each(['teleport', 'character', 'controller', 'node', 'others', 'handler'])(
    'ends each pair once: %s',
    (how) => {
      const { hero, controller, node, ground, trigger, physics, loop, vec, between } = setUp();
      const [floor, zone] = [ground(), trigger([0, 1, 0])];
      loop.advance(5);
      if (how === 'teleport') physics.teleport(controller, { position: vec(20, 20) });
      if (how === 'character') hero.dispose();
      if (how === 'controller') controller.dispose();
      if (how === 'node') node.dispose();
      if (how === 'others') for (const body of [floor, zone]) body.dispose();
      if (how === 'handler') physics.collision$.subscribe(() => hero.dispose());
      loop.advance(5);
      expect([...between(floor), ...between(zone)]).toEqual(['start', 'end', 'enter', 'exit']);
    },
  );

  it('gives a late subscriber the start of a contact', () => {
    const { ground, physics, loop } = setUp();
    ground();
    loop.advance(30);
    const types: string[] = [];
    physics.collision$.subscribe(({ type }) => types.push(type));
    loop.advance(2);
    expect(types).toEqual(['start', 'stay']);
  });
});
