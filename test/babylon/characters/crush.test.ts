import * as babylon from '@babylonjs/core';
import type { PhysicsBody } from '@babylonjs/core';
import { describe, expect, it } from 'vitest';
import type { Vec3 } from 'tickstream/math';
import { at, FRAME_RATES } from '../physics/physics-world';
import { createLevel, east, STANDING } from './character-world';

babylon.Logger.LogLevels = babylon.Logger.ErrorLogLevel;

describe.each(FRAME_RATES)('a character that a kinematic body crushes at %d fps', (fps) => {
  function setUp() {
    const level = createLevel(babylon, { render: false });
    const { world, clock, vec } = level;
    const { hero } = level.spawn();
    const path: (Vec3 & { isCrushed: boolean })[] = [];
    world
      .ticks({ phase: 'post' })
      .subscribe(() => path.push({ ...hero.position, isCrushed: hero.isCrushed }));
    const run = (duration: number) => clock.run({ fps, duration });
    /** Moves a body along an axis to `to`, where it stops. */
    const drive = (body: PhysicsBody, axis: 'x' | 'y', to: number, speed = 3) => {
      const goal = vec().copyFrom(at(body));
      const duration = (1000 * Math.abs(to - goal[axis])) / speed;
      body.setPrestepType(babylon.PhysicsPrestepType.ACTION);
      const driving = world.tick$.subscribe(({ deltaSeconds }) => {
        const step = speed * deltaSeconds;
        goal[axis] += Math.max(-step, Math.min(step, to - goal[axis]));
        at(body).copyFrom(goal);
      });
      run(duration + 400);
      driving.unsubscribe();
    };
    const range = (axis: 'x' | 'y' | 'z') => {
      const values = path.map((point) => point[axis]);
      return { min: Math.min(...values), max: Math.max(...values) };
    };
    const wasCrushed = () => path.some(({ isCrushed }) => isCrushed);
    return { ...level, hero, run, drive, range, wasCrushed };
  }

  describe.each([1, 12])('at %d m/s', (speed) => {
    it.each(['STATIC', 'ANIMATED'] as const)(
      'stays on a thin %s floor under a wide press',
      (motion) => {
        const { hero, box, physics, drive, range, run } = setUp();
        const floor = box([0, -0.05, 0], motion, [40, 0.1, 40]);
        const press = box([0, 2.5, 0], 'ANIMATED', [20, 0.4, 20]);
        const touches: string[] = [];
        physics.collision$.subscribe(({ type, a, b }) => {
          if (type !== 'stay' && [a, b].includes(press)) touches.push(type);
        });
        drive(press, 'y', 0.3, speed);
        expect([hero.isCrushed, touches]).toEqual([true, ['start']]);
        drive(press, 'y', 3, speed);
        expect([hero.isCrushed, touches]).toEqual([false, ['start', 'end']]);
        expect(hero.ground === floor).toBe(true);
        expect(range('y').min).toBeCloseTo(STANDING, 2);
        expect(range('y').max).toBeCloseTo(STANDING, 2);
        hero.move(east(2));
        run(500);
        expect(hero.position.x).toBeCloseTo(1, 1);
      },
    );

    it('is squeezed out from under a small press, by the nearest side', () => {
      const { hero, box, ground, drive, range } = setUp();
      ground();
      drive(box([-0.4, 3, 0], 'ANIMATED', [3, 2, 3]), 'y', 1, speed);
      expect(hero.position.x).toBeGreaterThan(1.54);
      expect(hero.position.x).toBeLessThan(1.75);
      expect(range('y').min).toBeCloseTo(STANDING, 2);
      expect(range('y').max).toBeCloseTo(STANDING, 2);
      expect([hero.isCrushed, hero.isGrounded]).toEqual([false, true]);
    });

    it('takes the far side if a wall closes the near one', () => {
      const { hero, box, ground, drive, range } = setUp();
      ground();
      box([1.2, 2, 0], 'STATIC', [0.1, 4, 40]);
      drive(box([-0.4, 3, 0], 'ANIMATED', [3, 2, 20]), 'y', 1, speed);
      expect(hero.position.x).toBeLessThan(-2.34);
      expect(range('x').max).toBeLessThan(0.71);
    });

    it.each(['STATIC', 'ANIMATED'] as const)(
      'stays between a wide ram and a thin %s wall',
      (motion) => {
        const { hero, box, ground, drive, range } = setUp();
        ground();
        box([1.05, 2, 0], motion, [0.1, 4, 40]);
        const ram = box([-1, 2, 0], 'ANIMATED', [0.2, 4, 20]);
        drive(ram, 'x', 0.85, speed);
        expect(hero.isCrushed).toBe(true);
        drive(ram, 'x', -2, speed);
        expect(hero.isCrushed).toBe(false);
        expect(hero.position.x).toBeCloseTo(0.55, 2);
        expect(range('x').max).toBeCloseTo(0.55, 2);
      },
    );

    it('is squeezed along the wall by a narrow ram', () => {
      const { hero, box, ground, block, drive, range } = setUp();
      ground();
      block(1, 4);
      drive(box([-2, 1, 0.3], 'ANIMATED', [2, 2, 2]), 'x', 0, speed);
      expect(hero.position.z).toBeLessThan(-1.14);
      expect(hero.position.x).toBeCloseTo(0.55, 1);
      expect(range('x').max).toBeLessThan(0.56);
      expect(hero.isCrushed).toBe(false);
    });

    it('does not fall through a lift that presses it against the ceiling', () => {
      const { hero, box, drive, range, run } = setUp();
      const lift = box([0, -0.1, 0], 'ANIMATED', [20, 0.2, 20]);
      box([0, 3.05, 0], 'STATIC', [40, 0.1, 40]);
      drive(lift, 'y', 2.6, speed);
      expect(hero.isCrushed).toBe(true);
      drive(lift, 'y', -0.1, speed);
      run(500);
      expect(hero.ground === lift).toBe(true);
      expect(range('y').min).toBeCloseTo(STANDING, 2);
      expect(range('y').max).toBeCloseTo(3 - STANDING, 2);
    });
  });

  it('comes out on top of a lift when the ceiling goes', () => {
    const { hero, box, drive, run } = setUp();
    const lift = box([0, -0.1, 0], 'ANIMATED', [20, 0.2, 20]);
    const ceiling = box([0, 3.05, 0], 'STATIC', [40, 0.1, 40]);
    drive(lift, 'y', 2.6);
    ceiling.dispose();
    run(600);
    expect(hero.position.y).toBeCloseTo(2.7 + STANDING, 2);
  });

  it('stays between two jaws that both move', () => {
    const { hero, box, ground, vec, run, range } = setUp();
    ground();
    const jaws = [-1, 1].map((x) => box([x, 2, 0], 'ANIMATED', [0.2, 4, 20]));
    const close = (speed: number) => {
      for (const jaw of jaws) jaw.setLinearVelocity(vec(jaw === jaws[0] ? speed : -speed));
      run(900);
    };
    close(1);
    expect(hero.isCrushed).toBe(true);
    close(-1);
    expect(hero.isCrushed).toBe(false);
    expect(Math.max(range('x').max, -range('x').min)).toBeLessThan(0.1);
  });

  it('is squeezed out in its own hit-stop, and freed by a teleport', () => {
    const { hero, box, ground, world, physics, drive, vec, run } = setUp();
    ground();
    const stopped = world.timeline('stopped');
    physics.bind(stopped, hero);
    stopped.scale = 0;
    drive(box([-0.4, 3, 0], 'ANIMATED', [3, 2, 3]), 'y', 1);
    expect(hero.position.x).toBeGreaterThan(1.54);
    drive(box([0, 3, 0], 'ANIMATED', [20, 2, 20]), 'y', 1);
    expect(hero.isCrushed).toBe(true);
    physics.teleport(hero, { position: vec(30, STANDING) });
    expect(hero.isCrushed).toBe(false);
    run(100);
    expect(hero.position.x).toBe(30);
  });

  it.each(['crate', 'character'])('is not crushed against a %s that has room', (what) => {
    const { hero, box, ground, spawn, drive, wasCrushed } = setUp();
    ground();
    const other =
      what === 'crate'
        ? box([1.5, 0.75, 0], 'DYNAMIC', [1.5, 1.5, 1.5]).transformNode
        : spawn(1).hero;
    drive(box([-1, 2, 0], 'ANIMATED', [0.2, 4, 20]), 'x', 4);
    expect(wasCrushed()).toBe(false);
    expect(hero.position.x).toBeGreaterThan(4.49);
    expect(other.position.x).toBeGreaterThan(5.2);
  });
});
