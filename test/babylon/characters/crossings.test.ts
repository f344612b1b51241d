// Where characters meet triggers, zones, rewinds and disposal.
import type { PhysicsBody } from '@babylonjs/core';
import { createRewind } from 'tickstream';
import { rewindBody } from 'tickstream/babylon';
import { expect, it } from 'vitest';
import { describeWithBabylon } from '../packages';
import { at } from '../physics/physics-world';
import { createLevel, east, STANDING } from './character-world';

describeWithBabylon('a character among other features', (babylon) => {
  function setUp(options?: Parameters<typeof createLevel>[1]) {
    const level = createLevel(babylon, options);
    const floor = level.ground();
    const character = level.spawn();
    const { hero } = character;
    /** Each trigger event, with the character's x at that moment. */
    const crossings: [string, number][] = [];
    level.physics.trigger$.subscribe(({ type }) => crossings.push([type, hero.position.x]));
    const curtain = (x: number, motion: 'STATIC' | 'ANIMATED' = 'STATIC'): PhysicsBody => {
      const body = level.box([x, 2, 0], motion, [0.02, 3, 4]);
      body.shape!.isTrigger = true;
      return body;
    };
    const key = { held: false };
    const rewind = createRewind(level.world, { duration: 3000, while: () => key.held });
    const types = () => crossings.map(([type]) => type);
    return { ...level, ...character, floor, crossings, types, curtain, key, rewind };
  }

  it.each([1, 3])('enters and exits a trigger in the tick of its move, with %d substeps', (n) => {
    const { hero, curtain, loop, crossings } = setUp({ substeps: n });
    curtain(2.05);
    hero.move(east(6));
    loop.advance(60);
    expect(crossings).toEqual([
      ['enter', expect.closeTo(1.7, 3)],
      ['exit', expect.closeTo(2.5, 3)],
    ]);
  });

  it.each([30, 60, 90, 150, 400])('skips no thin trigger and no thin wall at %d m/s', (speed) => {
    const { hero, curtain, box, loop, types } = setUp({ hz: 30 });
    for (const x of [3.7, 11.3, 17.9]) curtain(x);
    box([25, 2, 0], 'STATIC', [0.02, 4, 20]);
    hero.move(east(speed));
    loop.advance(40);
    expect(types().sort()).toEqual(['enter', 'enter', 'enter', 'exit', 'exit', 'exit']);
    expect(hero.position.x).toBeCloseTo(24.54, 2);
  });

  it('meets no trigger on the way of a teleport, and the one at its end at once', () => {
    const { hero, controller, curtain, physics, loop, vec, crossings } = setUp();
    curtain(5);
    curtain(10);
    loop.advance(2);
    physics.teleport(hero, { position: vec(10, STANDING) });
    loop.advance(1);
    controller.setPosition(vec(0, STANDING));
    loop.advance(3);
    expect(crossings).toEqual([
      ['enter', expect.closeTo(10)],
      ['exit', expect.closeTo(0)],
    ]);
  });

  it('is not caught by a trigger that keeps just behind it', () => {
    const { hero, curtain, loop, vec, types } = setUp();
    curtain(-0.6, 'ANIMATED').setLinearVelocity(vec(30));
    hero.move(east(30));
    loop.advance(40);
    expect(types()).toEqual([]);
  });

  it.each([1, 3])('is hit by a small, fast trigger, with %d substeps', (substeps) => {
    const { box, loop, vec, types } = setUp({ substeps });
    const bullet = box([-4.9, 1, 0], 'DYNAMIC', [0.1, 0.1, 0.1]);
    bullet.shape!.isTrigger = true;
    bullet.setGravityFactor(0);
    bullet.setLinearVelocity(vec(120));
    loop.advance(20);
    expect(types()).toEqual(['enter', 'exit']);
  });

  it('takes no solid body that overlaps it for a trigger', () => {
    const { box, loop, vec, types } = setUp();
    box([0, 3, 0], 'ANIMATED', [9, 1, 9]).setLinearVelocity(vec(0, -2));
    loop.advance(120);
    expect(types()).toEqual([]);
  });

  it('lets the handler of an exit replace the mesh shape of the trigger', () => {
    const { hero, box, surface, physics, loop, types } = setUp();
    const sheet = box([0, 1, 0], 'STATIC');
    sheet.shape = surface('mesh', true);
    physics.trigger$.subscribe(({ type }) => {
      if (type === 'exit') sheet.shape = surface('mesh', true);
    });
    hero.move(east(12));
    loop.advance(90);
    expect(types()).toEqual(['enter', 'exit']);
  });

  it('crosses a thin trigger again in a rewind, and keeps its contact with the floor', () => {
    const { hero, curtain, physics, rewind, key, loop, types } = setUp();
    const contacts: string[] = [];
    physics.collision$.subscribe(({ type }) => type !== 'stay' && contacts.push(type));
    curtain(3);
    loop.advance(5);
    rewindBody(rewind, physics, hero);
    hero.move(east(120));
    loop.advance(5);
    hero.move(east(0));
    key.held = true;
    loop.advance(10);
    key.held = false;
    loop.advance(5);
    expect(types()).toEqual(['enter', 'exit', 'enter', 'exit']);
    expect(contacts).toEqual(['start']);
  });

  it('stays behind when the prestep teleports the crate that it stands on', () => {
    const { box, spawn, loop } = setUp();
    const crate = box([5, 0.5, 0]);
    const { hero } = spawn(5, 1.02);
    loop.advance(20);
    [crate.disablePreStep, at(crate).x] = [false, 20];
    loop.advance(1);
    hero.jump(3);
    loop.advance(30);
    expect(hero.position.x).toBeCloseTo(5, 2);
  });

  it('stays behind when a rewind undoes the teleport of a thin instance, in one jump', () => {
    const { scene, crates, spawn, physics, rewind, key, loop, clock } = setUp();
    const { mesh, body } = crates([3, 0.5, 0], [3, 0.5, 5]);
    rewindBody(rewind, physics, body);
    loop.advance(20);
    body.disablePreStep = false;
    mesh.thinInstanceSetMatrixAt(0, babylon.Matrix.Translation(10, 0.5, 0));
    loop.advance(1);
    body.disablePreStep = true;
    const { hero } = spawn(10, 1.02);
    loop.advance(20);
    const drawn = new Set<number>();
    scene.onBeforeRenderObservable.add(() =>
      drawn.add(Math.round(mesh._thinInstanceDataStorage.matrixData![12]!)),
    );
    key.held = true;
    clock.run({ fps: 144, duration: 500 });
    expect([...drawn]).toEqual([10, 3]);
    expect(hero.position.x).toBeCloseTo(10, 2);
  });

  it.each([
    ['press', [0, 3, 0], [0, -1, 0]],
    ['ram', [-2, 1, 0], [1, 0, 0]],
  ] as const)('is not forced through the level by a %s', (_, place, [x, y, z]) => {
    const { hero, box, block, loop, vec, sample } = setUp();
    block(1, 9, 0.1);
    loop.advance(2);
    box([...place], 'ANIMATED', [2, 2, 9]).setLinearVelocity(vec(x, y, z).scale(2));
    const path = sample(240, () => hero.position);
    expect(Math.min(...path.map((each) => each.y))).toBeGreaterThan(0.89);
    expect(Math.max(...path.map((each) => each.x))).toBeLessThan(0.61);
  });

  it.each(['hero', 'controller', 'node', 'scene'] as const)(
    'ends its time and the zone that it carries when its %s is disposed',
    (what) => {
      for (const hasZones of [true, false]) {
        const level = setUp({ hasZones });
        const { hero, zones, loop } = level;
        const ended: string[] = [];
        const zone = zones.add({ center: hero, radius: 3, scale: 0.5, except: [hero] });
        zone.disposed$.subscribe(() => ended.push('zone'));
        zones.timeOf(hero).disposed$.subscribe(() => ended.push('time'));
        loop.advance(2);
        level[what].dispose();
        expect(ended.sort()).toEqual(['time', 'zone']);
      }
    },
  );

  it.each(['hero', 'node', 'crate', 'floor', 'physics', 'world', 'scene', 'rewind'] as const)(
    'lets the observer of a push dispose the %s',
    (what) => {
      const level = setUp({ hasZones: true });
      const { hero, controller, physics, rewind, box, spawn, zones, loop } = level;
      const crate = box([1.5, 0.5, 0]);
      zones.add({ center: at(crate), radius: 9, scale: 0.5 });
      for (const each of [hero, crate, spawn(-3).hero]) rewindBody(rewind, physics, each);
      let pushes = 0;
      controller.onTriggerCollisionObservable.addOnce(() => {
        pushes++;
        ({ ...level, crate })[what].dispose();
      });
      hero.move(east(6));
      loop.advance(40);
      level.key.held = true;
      loop.advance(40);
      expect(pushes).toBe(1);
    },
  );
});
