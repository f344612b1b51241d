import { createRandom, type Random } from 'tickstream/math';
import { type GameEvent, type Simulation, verifyReplay } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { countingFrees, rapierGame } from '../../sim/state/rapier-game';
import type { PackedInputLayout } from '../../../src/sim/input/input-layout';
import { brawl } from '../brawl';
import { runOffline, startPeers } from '../peer-rig';

/** `RUNS=500 npm test -- test/net/rollback/peer-matches` is the full check. */
const runs = Number(process.env.RUNS ?? 12);
const seeds = (count: number) => Array.from({ length: Math.ceil(count) }, (_, i) => i + 1);

/** Datagrams and TCP, each also on a link of 6 kB a second. */
const LINKS = [{}, { reliable: true, loss: 0.02 }].flatMap((link) => [
  link,
  { ...link, bandwidth: 6000 },
]);

/** Two to four peers on bad routes, with partitions that come and go, and then a calm end. */
function playRough<State, Input, Event extends GameEvent>(
  game: Simulation<State, Input, Event>,
  seed: number,
  random: Random,
) {
  const players = 2 + (seed % 3);
  const { host, join, run } = startPeers(game, { seed, players });
  const guests = Array.from({ length: players - 1 }, () => {
    const latency = random.int(0, 200);
    const route = {
      latency,
      jitter: latency / 4,
      loss: random.int(0, 4) / 20,
      reordering: 0.2,
      duplication: 0.05,
      ...LINKS[seed % LINKS.length],
    };
    const fps = [30, 60, 144][random.int(0, 2)]!;
    return join(route, {
      fps,
      inputDelayTicks: random.int(0, 4),
      rollbackTicks: [0, 8, 8, 8, 16][random.int(0, 4)]!,
    });
  });
  const peers = [host, ...guests];
  const layout = game.input as PackedInputLayout<Input>;
  for (const peer of peers) {
    let input = layout.neutral;
    peer.play = () =>
      (input = random.int(0, 7)
        ? layout.predict(input)
        : layout.decode(layout.choose(({ codes }) => random.int(0, codes - 1))));
  }

  run(3000);
  for (let round = 0; round < 3; round++) {
    const cutOff = guests.filter(() => random.int(0, 1));
    for (const { route } of cutOff) route.set({ partitioned: true });
    run([300, 1500, 2500, 6000][random.int(0, 3)]!);
    for (const { route } of cutOff) route.set({ partitioned: false });
    run(random.int(200, 2000));
  }
  for (const { route } of guests) route.set({ latency: 10, jitter: 0, loss: 0 });
  run(5000);
  // Lockstep without a delay makes only a tick or two for each round trip.
  if (host.now().confirmedTick < 300) run(10_000);

  for (const { states, statuses, desyncs, now } of peers) {
    expect([states.error, statuses.values.at(-1), desyncs.values]).toEqual([
      undefined,
      'playing',
      [],
    ]);
    expect(host.now().confirmedTick - now().confirmedTick).toBeLessThan(20);
  }
  expect(host.now().confirmedTick).toBeGreaterThan(150);
  return peers;
}

describe('peers on a bad network', () => {
  it.each(seeds(runs))('confirm what an offline run gives (seed %i)', (seed) => {
    const peers = playRough(brawl, seed, createRandom(seed));
    const [host] = peers;
    const { states, events } = runOffline(brawl, host!.match.replay());
    const happened = new Set(events.map(({ type, key }) => `${type} ${key}`));

    for (const peer of peers) {
      const common = peer.confirmed.values.filter(({ tick }) => tick < states.length);
      const differs = ({ tick, state }: (typeof common)[0]) =>
        JSON.stringify(state) !== JSON.stringify(states[tick]);
      expect([common.length > 150, common.find(differs)]).toEqual([true, undefined]);

      const confirmed = peer.events.values
        .filter(({ status, tick }) => status === 'confirmed' && tick < states.length)
        .map(({ event }) => event);
      expect(confirmed).toEqual(events.slice(0, confirmed.length));
      expect(events.length - confirmed.length).toBeLessThan(10);

      const reports = new Map<string, string>();
      for (const { status, tick, event } of peer.events.values) {
        const name = `${event.type} ${event.key}`;
        reports.set(name, `${reports.get(name) ?? ''}${status} `);
        if (status === 'confirmed' && tick < states.length) expect(happened.has(name)).toBe(true);
      }
      // A key that was cancelled may be used again, by a later punch.
      const inOrder = /^(predicted cancelled )*(predicted (confirmed )?)?$/;
      expect([...reports].filter(([, told]) => !inOrder.test(told))).toEqual([]);
    }
  });

  it.each(seeds(runs / 25))('keep a Rapier world in step (seed %i)', (seed) => {
    const counted = countingFrees(rapierGame(4));
    const peers = playRough(counted.game, seed, createRandom(seed, 1));
    for (const { match } of peers) {
      expect(verifyReplay(counted.game, match.replay()).mismatch).toBeUndefined();
      match.dispose();
    }
    expect(new Set(counted.frees())).toEqual(new Set([1]));
    expect(peers.some(({ stats }) => stats.pluck('rollbackTicks').some(Boolean))).toBe(true);
  });
});
