import { createLoop } from 'tickstream';
import { predict } from 'tickstream/net';
import { simulate } from 'tickstream/sim';
import type { Network } from 'tickstream/testing';
import { expect, it } from 'vitest';
import { NetworkHistory } from '../../../src/devtools/network/network-history';
import { openProbes } from '../../../src/devtools/network/open-probes';
import { networkProbeOf } from '../../../src/net/probe';
import { duel, idle } from '../../net/duel';
import { startPeers } from '../../net/peer-rig';
import { right, startRoom, watchSends } from '../../net/room-rig';
import { record } from '../../support/loops';

function watch(network: Network, match: object) {
  const history = new NetworkHistory(networkProbeOf(match)!);
  const watching = history.watch();
  history.sample(network.now);
  /** Samples four times a second, and returns the last sample. */
  const after = (duration: number) => {
    for (let time = 0; time < duration; time += 250) {
      network.run(250);
      history.sample(network.now);
    }
    return history.samples.at(-1)!;
  };
  return { history, watching, after };
}

it.each([30, 60, 144])("gives a client's figures at %i fps", (fps) => {
  const { network, join } = startRoom();
  const [player, other] = [join({ latency: 50 }, { fps, delay: 120 }), join()];
  const { after } = watch(network, player.match);
  const calm = after(5000);
  expect(calm).toMatchObject({ interpolationDelay: 120, corrections: 0 });
  expect(calm.roundTrip).toBeCloseTo(100);
  // The round trip is six ticks, and inputs and snapshots wait a little besides.
  expect(calm.rollbackTicks).toBeGreaterThanOrEqual(6);
  expect(calm.rollbackTicks).toBeLessThanOrEqual(12);

  other.input = { ...idle, shove: 10 };
  expect(after(1000).corrections).toBe(1);
  expect(after(1000).corrections).toBe(0);

  player.match.prediction = player.match.interpolation = false;
  expect(after(1250)).toMatchObject({ interpolationDelay: 0, rollbackTicks: 0 });
});

it('counts the bytes that cross the connection in a second', () => {
  const { network, room } = startRoom();
  const loop = createLoop({ clock: network.clock(), hz: duel.hz });
  let crossed = { bytesSent: 0, bytesReceived: 0 };
  const server = network.route().to((far) => {
    room.accept(watchSends(far, ({ length }) => (crossed.bytesReceived += length)));
    far.message$.subscribe(({ length }) => (crossed.bytesSent += length));
  });
  const match = predict(duel, { loop, server });
  record(match.state$);
  loop.start();
  const { after } = watch(network, match);
  after(2000);
  crossed = { bytesSent: 0, bytesReceived: 0 };
  expect(after(1000)).toMatchObject(crossed);
  expect(Math.min(crossed.bytesSent, crossed.bytesReceived)).toBeGreaterThan(100);
});

it.each(['host', 'guest'] as const)("agrees with a %s's own statistics", (role) => {
  const { network, host, join } = startPeers(duel);
  const guest = join({ latency: 200 });
  const [peer, other] = role === 'host' ? [host, guest] : [guest, host];
  let ticks = 0;
  other.play = () => (++ticks % 20 < 10 ? right : idle);
  const { after } = watch(network, peer.match);
  after(5000);
  const seen = peer.stats.values.length;
  const { stalls } = peer.now();
  const sample = after(1000);
  const depths = peer.stats.values.slice(seen).map(({ rollbackTicks }) => rollbackTicks);
  expect(sample).toMatchObject({
    roundTrip: peer.now().roundTrip,
    interpolationDelay: undefined,
    corrections: depths.filter(Boolean).length,
    rollbackTicks: Math.max(...depths),
    stalls: peer.now().stalls - stalls,
  });
  expect(Math.min(sample.corrections!, sample.stalls!, sample.bytesSent!)).toBeGreaterThan(0);
  expect(networkProbeOf(peer.match)!.driver).toBe(`rollback ${role}`);
});

it('keeps half a minute, and takes no rate across a time when it was not watching', () => {
  const { network, join } = startRoom();
  const { history, watching, after } = watch(network, join().match);
  after(40_000);
  expect([history.samples[0]!.time, history.samples.length]).toEqual([10_000, 121]);
  watching.unsubscribe();
  network.run(5000);
  history.watch();
  expect(history.sample(network.now).bytesSent).toBeUndefined();
});

it('lists only online matches, and does not make one run', () => {
  const { network, room } = startRoom();
  const loop = createLoop({ clock: network.clock(), hz: duel.hz });
  const drivers = record(openProbes(loop));
  simulate(duel, { loop });
  const match = predict(duel, { loop, server: network.route().to((far) => room.accept(far)) });
  const stats = record(match.stats$);
  loop.start();
  expect(watch(network, match).after(2000).rollbackTicks).toBe(0);
  expect(stats.values).toEqual([]);
  match.dispose();
  expect(drivers.values.map(({ length }) => length)).toEqual([0, 0, 1, 0]);
});
