import * as babylon from '@babylonjs/core';
import { describe, expect, it } from 'vitest';
import { at, createWorld } from './physics-world';

babylon.Logger.LogLevels = babylon.Logger.ErrorLogLevel;

describe('a slowed body on a kinematic platform of 2 m/s', () => {
  it.each([
    ['crate', 0.1, 'velocity'],
    ['crate', 0.1, 'target'],
    ['crate', 0.5, 'target'],
    ['stack', 0.1, 'target'],
    ['thin instance', 0.1, 'target'],
    ['ball', 0.1, 'target'],
  ])('is dragged up to that speed, and not launched: %s at %d, by %s', (kind, scale, how) => {
    const { world, zones, box, ball, crates, loop, vec } = createWorld(babylon, {
      hasZones: true,
      render: false,
    });
    const platform = box([0, -0.5, 0], 'ANIMATED', [100, 1, 12]);
    const cargo =
      kind === 'ball'
        ? [ball([0, 0.5, 0])]
        : kind === 'thin instance'
          ? [crates([0, 0.5, 0], [0, 0.5, 3]).body]
          : [box([0, 0.5, 0], 'DYNAMIC', [3, 1, 3])];
    if (kind === 'stack') cargo.push(box([0, 1.5, 0], 'DYNAMIC', [2, 1, 2]));
    const except = how === 'velocity' ? [platform] : [];
    const zone = zones.add({ center: vec(), radius: 99, scale, except });
    const goal = vec(0, -0.5);
    if (how === 'velocity') platform.setLinearVelocity(vec(2));
    else {
      world.tick$.subscribe(({ deltaSeconds }) => {
        goal.x += 2 * deltaSeconds;
        platform.setTargetTransform(goal, babylon.Quaternion.Identity());
      });
    }
    loop.advance(900);
    for (const body of cargo) expect(body.getLinearVelocity(0).x).toBeCloseTo(2, 1);
    zone.dispose();
    for (let tick = 0; tick < 30; tick++) {
      loop.advance();
      for (const body of cargo) expect(body.getLinearVelocity(0).length()).toBeLessThan(2.1);
    }
  });

  it.each(['falls', 'slides down a slope'])('%s beside the platform as it does alone', (how) => {
    const [alone, beside] = [50, 1.01].map((z) => {
      const { world, physics, box, loop, vec } = createWorld(babylon, { render: false });
      box([0, 0, z], 'ANIMATED', [100, 100, 1]).setLinearVelocity(vec(2));
      const crate = box([0, 0, 0]);
      if (how !== 'falls') {
        const rotation = babylon.Quaternion.RotationAxis(vec(0, 0, 1), -Math.PI / 4);
        const position = vec(-Math.SQRT1_2, -Math.SQRT1_2);
        const slope = box([0, 0, 0], 'STATIC', [50, 1, 1]);
        slope.shape!.material = crate.shape!.material = { friction: 0.3 };
        physics.teleport(slope, { position, rotation });
        physics.teleport(crate, { position: vec(), rotation });
      }
      const slow = world.timeline('slow');
      slow.scale = 0.25;
      physics.bind(slow, crate);
      loop.advance(300);
      expect(crate.getLinearVelocity().length()).toBeGreaterThan(3);
      return at(crate).y;
    });
    expect(beside).toBeCloseTo(alone!, 2);
  });
});
