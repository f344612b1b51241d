import { createLoop } from 'tickstream';
import { host } from 'tickstream/net';
import { createNetwork } from 'tickstream/testing';
import { expect, it } from 'vitest';
import { heist, HEIST_ROOM, joinHeist, playHeist } from './heist';

it('plays pipelines, commands and lagged rays, and keeps their secrets', async () => {
  const network = createNetwork({ seed: 1 });
  const serverLoop = createLoop({ clock: network.clock(), hz: heist.hz });
  const room = host(heist, { loop: serverLoop, seed: 1, spectatorDelay: 200, ...HEIST_ROOM });
  serverLoop.start();
  const frameRates = [144, 30, 60, 30];

  const shots = await playHeist(
    (spectate) => {
      const loop = createLoop({ clock: network.clock(frameRates.shift()), hz: heist.hz });
      loop.start();
      const server = network.route({ latency: 40 }).to((far) => room.accept(far));
      return joinHeist(loop, server, spectate);
    },
    async (condition) => {
      for (let step = 0; step < 100 && !condition(); step++) network.run(50);
      expect(condition()).toBe(true);
    },
  );
  expect(new Set(shots)).toEqual(new Set(['patrol']));
});
