import * as babylon from '@babylonjs/core';
import { describe, expect, it } from 'vitest';
import { at } from '../physics/physics-world';
import { createLevel, STANDING } from './character-world';

babylon.Logger.LogLevels = babylon.Logger.ErrorLogLevel;

describe.each(['velocity', 'target', 'TELEPORT'] as const)(
  'a jump from a lift that rises by its %s',
  (how) => {
    function setUp(speed: number, scale: number) {
      const level = createLevel(babylon, { render: false });
      const { world, physics, loop, vec } = level;
      const lift = level.box([0, -0.5, 0], 'ANIMATED', [12, 1, 12]);
      const { hero } = level.spawn();
      const heroTime = world.timeline('hero');
      physics.bind(heroTime, hero);
      loop.advance(5);
      const goal = vec(0, -0.5);
      if (how === 'TELEPORT') lift.setPrestepType(babylon.PhysicsPrestepType.TELEPORT);
      if (how === 'velocity') lift.setLinearVelocity(vec(0, speed));
      else {
        world.tick$.subscribe(({ deltaSeconds }) => {
          goal.y += speed * deltaSeconds;
          if (how === 'target') lift.setTargetTransform(goal, babylon.Quaternion.Identity());
          else at(lift).copyFrom(goal);
        });
      }
      heroTime.scale = scale;
      loop.advance(10);
      hero.jump(5);
      const height = () => hero.position.y - STANDING - at(lift).y - 0.5;
      return { ...level, hero, heroTime, height };
    }

    it.each([2, 8, 20])('has the arc of a jump from the ground, at %d m/s', (speed) => {
      const { hero, height, sample, loop } = setUp(speed, 1);
      for (const [tick, actual] of sample(59, height).entries()) {
        const seconds = (tick + 1) / 60;
        expect(actual).toBeCloseTo(5 * seconds - 5 * seconds * seconds, 2);
      }
      expect(hero.isGrounded).toBe(false);
      loop.advance(2);
      expect(hero.isGrounded).toBe(true);
      expect(height()).toBeCloseTo(0, 2);
    });

    it.each([2, 8])('is kept while a lift of %d m/s pushes the slowed rider up', (speed) => {
      const { hero, heroTime, height, sample, loop } = setUp(speed, 0.1);
      loop.advance(60);
      expect(height()).toBeCloseTo(0, 2);
      expect(hero.isGrounded).toBe(false);
      expect(hero.velocity.y).toBeCloseTo(speed + 4, 2);
      heroTime.scale = 1;
      expect(Math.max(...sample(60, height))).toBeCloseTo(0.8, 1);
      expect(hero.isGrounded).toBe(true);
    });

    it('ends once gravity has slowed the rider to the speed of the lift', () => {
      const { hero, loop } = setUp(2, 0.1);
      loop.advance(295);
      expect(hero.isGrounded).toBe(false);
      loop.advance(10);
      expect(hero.isGrounded).toBe(true);
    });
  },
);
