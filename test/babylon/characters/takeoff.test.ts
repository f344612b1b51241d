import * as babylon from '@babylonjs/core';
import { describe, expect, it } from 'vitest';
import { at, FRAME_RATES } from '../physics/physics-world';
import { createLevel, STANDING } from './character-world';

babylon.Logger.LogLevels = babylon.Logger.ErrorLogLevel;
const POSED = ['target', 'ACTION', 'TELEPORT'] as const;

interface Setting {
  how: (typeof POSED)[number] | 'velocity';
  scale: number;
  /** What has that scale: a zone around both, or a timeline that some are bound to. */
  slowed?: 'zone' | 'both' | 'rider' | 'platform';
  /** The ticks in which rules move the platform. */
  ticks?: 'world' | 'own';
  axis?: 'x' | 'y';
}

describe.each(FRAME_RATES)('a rider of a 2 m/s platform at %d fps', (fps) => {
  function setUp({ how, scale, slowed = 'zone', ticks = 'world', axis = 'x' }: Setting) {
    const level = createLevel(babylon, { hasZones: true, render: false });
    const { world, zones, physics, vec, clock } = level;
    const platform = level.box([0, -0.5, 0], 'ANIMATED', [12, 1, 12]);
    const { hero } = level.spawn();
    const slow =
      slowed === 'zone' ? zones.add({ center: vec(), radius: 99 }) : world.timeline('slow');
    if (slowed === 'both' || slowed === 'rider') physics.bind(slow, hero);
    if (slowed === 'both' || slowed === 'platform') physics.bind(slow, platform);
    const run = (duration: number) => clock.run({ fps, duration });
    run(100);

    const goal = vec(0, -0.5);
    if (how === 'ACTION' || how === 'TELEPORT')
      platform.setPrestepType(babylon.PhysicsPrestepType[how]);
    if (how === 'velocity') platform.setLinearVelocity(axis === 'x' ? vec(2) : vec(0, 2));
    else {
      (ticks === 'own' ? zones.timeOf(platform) : world).tick$.subscribe(({ deltaSeconds }) => {
        goal[axis] += 2 * deltaSeconds;
        if (how === 'target') platform.setTargetTransform(goal, babylon.Quaternion.Identity());
        else at(platform).copyFrom(goal);
      });
    }
    /** The rider's speed along the axis in each tick, in the world's time. */
    const speeds: number[] = [];
    let before = hero.position[axis];
    world.ticks({ phase: 'post' }).subscribe(({ deltaSeconds }) => {
      speeds.push((hero.position[axis] - before) / deltaSeconds);
      before = hero.position[axis];
    });
    run(100);
    slow.scale = scale;
    run(500);
    const place = () => level.on(platform, hero.position);
    expect(hero.ground === platform).toBe(true);
    expect(
      place()
        .subtract(vec(0, STANDING + 0.5))
        .length(),
    ).toBeLessThan(2e-3);

    /** Jumps, and soon gives time its normal speed. Returns the rider's speeds from then on. */
    const jumpAndResume = () => {
      hero.jump(5);
      run(100);
      slow.scale = 1;
      speeds.length = 0;
      run(300);
      expect(hero.isGrounded).toBe(false);
      return speeds;
    };
    return { ...level, hero, platform, slow, run, speeds, place, jumpAndResume };
  }

  describe.each(POSED)('that is moved by its %s', (how) => {
    it.each([
      ['zone', 0.1],
      ['zone', 0],
      ['rider', 0.1],
      ['rider', 0],
      ['both', 0.1],
      ['both', 0],
      ['platform', 0.1],
    ] as const)("in the world's ticks flies on at 2 m/s after %s at scale %d", (slowed, scale) => {
      // A platform that has hung makes up for it in the first tick, with its rider.
      const speeds = setUp({ how, scale, slowed })
        .jumpAndResume()
        .slice(scale ? 0 : 1);
      for (const speed of speeds) expect(speed).toBeCloseTo(2, 1);
    });

    it("in the world's ticks leaves at 2 m/s in a fast zone", () => {
      const { hero, run, speeds } = setUp({ how, scale: 3 });
      hero.jump(5);
      run(200);
      expect(hero.isGrounded).toBe(false);
      expect(speeds.at(-1)).toBeCloseTo(2, 2);
    });

    it.each(['zone', 'both'] as const)("in the world's ticks is not shot upwards: %s", (slowed) => {
      const { hero, slow, world, run, speeds } = setUp({ how, scale: 0.5, slowed, axis: 'y' });
      hero.jump(5);
      world.ticks({ phase: 'post' }).subscribe(() => (slow.scale = 1));
      run(200);
      expect(Math.max(...speeds)).toBeGreaterThan(6.5);
      expect(Math.max(...speeds)).toBeLessThan(7.01);
    });
  });

  describe.each([...POSED, 'velocity'] as const)('that its own time moves by its %s', (how) => {
    it.each([0, 0.1, 3])('comes down where it jumped, if scale %d ends in mid-air', (scale) => {
      const { hero, run, place, jumpAndResume } = setUp({ how, scale, ticks: 'own' });
      expect(jumpAndResume().at(-1)).toBeCloseTo(2, 1);
      run(1000);
      expect(hero.isGrounded).toBe(true);
      expect(place().x).toBeCloseTo(0, 1);
    });

    it('comes down where it jumped inside a slow zone', () => {
      const { hero, run, place } = setUp({ how, scale: 0.25, ticks: 'own' });
      hero.jump(5);
      run(4200);
      expect(hero.isGrounded).toBe(true);
      expect(place().x).toBeCloseTo(0, 2);
    });

    it('keeps only the real speed of a platform that alone is slowed', () => {
      const { jumpAndResume } = setUp({ how, scale: 0.1, slowed: 'platform', ticks: 'own' });
      for (const speed of jumpAndResume()) expect(speed).toBeCloseTo(0.2, 2);
    });
  });
});
