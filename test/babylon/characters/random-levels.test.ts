import * as babylon from '@babylonjs/core';
import { expect, it } from 'vitest';
import { createRandom } from 'tickstream/math';
import { createLevel } from './character-world';

babylon.Logger.LogLevels = babylon.Logger.ErrorLogLevel;
const SEEDS = Array.from({ length: Number(process.env.RUNS ?? 4) }, (_, seed) => seed);

it.each(SEEDS)('keeps characters out of the scenery of random level %d', (seed) => {
  const random = createRandom(seed);
  const between = (min: number, max: number) => min + random.float() * (max - min);
  const { plugin, physics, world, loop, ground, box, spawn, vec } = createLevel(babylon, {
    render: false,
  });
  ground();
  for (let i = 0; i < 30; i++) {
    const size: [number, number, number] = [between(0.1, 4), between(0.1, 2), between(0.1, 4)];
    const tilt = i % 2 ? 0 : 1;
    physics.teleport(box([0, 0, 0], 'STATIC', size), {
      position: vec(between(-7, 7), between(-0.5, 1.5), between(-7, 7)),
      rotation: babylon.Quaternion.FromEulerAngles(tilt * between(-1, 1), between(0, 6), tilt),
    });
  }
  const players = [0, 1].map((i) => ({ ...spawn(i * 2, 6), time: world.timeline(`player ${i}`) }));
  for (const { controller, hero, time } of players) {
    controller.maxStepHeight = seed % 2 ? 0.35 : 0;
    physics.bind(time, hero);
  }
  const open = new Set<string>();
  const unmatched: string[] = [];
  physics.collision$.subscribe(({ type, a, b }) => {
    const pair = [a, b]
      .map(({ transformNode }) => transformNode.uniqueId)
      .sort((first, second) => first - second)
      .join();
    if (open.has(pair) === (type === 'start')) unmatched.push(`${type} ${pair}`);
    if (type === 'end') open.delete(pair);
    else open.add(pair);
  });

  const [own, other] = [new babylon.ProximityCastResult(), new babylon.ProximityCastResult()];
  for (let tick = 0; tick < 900; tick++) {
    const before = players.map(({ hero }) => hero.position);
    for (const { hero, time } of players) {
      if (tick % 25 > 0) continue;
      const { x, z } = hero.position;
      hero.move({ x: between(-6, 6) - x / 2, y: 0, z: between(-6, 6) - z / 2 });
      if (hero.isGrounded && random.float() < 0.4) hero.jump(between(2, 7));
      time.scale = [0, 0.1, 1, 1, 1][Math.floor(between(0, 5))]!;
    }
    loop.advance();
    for (const [i, { hero, controller }] of players.entries()) {
      const { x, y, z } = hero.position;
      const query = {
        shape: controller.shape,
        position: vec(x, y, z),
        rotation: babylon.Quaternion.Identity(),
        maxDistance: 0.04,
        shouldHitTriggers: false,
        ignoreBody: hero.body,
      };
      plugin.shapeProximity(query, own, other);
      expect(other.hasHit ? other.hitDistance : 1, `gap in tick ${tick}`).toBeGreaterThan(0.04);
      const stride = Math.hypot(x - before[i]!.x, z - before[i]!.z);
      expect(stride, `stride in tick ${tick}`).toBeLessThan(0.4);
    }
  }
  for (const { hero } of players) hero.dispose();
  loop.advance();
  expect([unmatched, [...open]]).toEqual([[], []]);
});
