import { map } from 'rxjs';
import { createLoop, type Loop } from 'tickstream';
import { predict, type Transport } from 'tickstream/net';
import { createNetwork, type Network } from 'tickstream/testing';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { linkConditionerOf } from '../../../src/devtools/network/link-conditioner';
import { networkProbeOf } from '../../../src/net/probe';
import { duel } from '../../net/duel';
import { startPeers } from '../../net/peer-rig';
import { right, startRoom, watchSends } from '../../net/room-rig';
import { record } from '../../support/loops';

beforeEach(
  () => void vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'performance'] }),
);
afterEach(() => void vi.useRealTimers());

/** Moves the network's time and the conditioner's timers together. */
function run(network: Network, duration: number): void {
  for (let time = 0; time < duration; time++) {
    network.run(1);
    vi.advanceTimersByTime(1);
  }
}

const roundTripOf = ({ match }: { match: object }) => networkProbeOf(match)!.gauges.roundTrip();

function startClient(fps = 60) {
  const rig = startRoom();
  const player = rig.join({ latency: 10, reliable: true }, { fps });
  run(rig.network, 1000);
  return { ...rig, player, link: linkConditionerOf(player.loop) };
}

/** A client whose connection logs the messages that each end of it sends and gets. */
function startLoggedClient(reliable: boolean) {
  const { network, room } = startRoom();
  const loop: Loop = createLoop({ clock: network.clock(), hz: duel.hz });
  const log = { up: [] as string[], upGot: [] as string[], down: [] as string[] };
  const server = network.route({ reliable }).to((far) => {
    room.accept(watchSends(far, (bytes) => log.down.push(String(bytes))));
    far.message$.subscribe((bytes) => log.upGot.push(String(bytes)));
  });
  const match = predict(duel, { loop, server });
  const statuses = record(match.status$);
  record(
    loop.tick$.pipe(
      map(() => right),
      match.run,
    ),
  );
  loop.start();
  run(network, 500);

  const [connection] = networkProbeOf(match)!.connections as Set<Transport>;
  const send = connection!.send.bind(connection);
  connection!.send = (bytes) => (log.up.push(String(bytes)), send(bytes));
  log.upGot.length = 0;
  return { network, match, statuses, log, link: linkConditionerOf(loop) };
}

describe('a worsened link under predict', () => {
  it.each([30, 60, 144])('at %i fps adds latency both ways, and takes it back', (fps) => {
    const { network, player, link } = startClient(fps);
    expect(roundTripOf(player)).toBeCloseTo(20, -1);
    link.set({ latency: 100 });
    run(network, 4000);
    expect(roundTripOf(player)).toBeCloseTo(220, -1);

    link.reset();
    expect(vi.getTimerCount()).toBe(0);
    run(network, 4000);
    expect(roundTripOf(player)).toBeCloseTo(20, -1);
    expect(player.statuses.values).toEqual(['connecting', 'playing']);
  });

  it('sets no timer until it is used, or once every condition is normal again', () => {
    const { network, link } = startClient();
    expect(vi.getTimerCount()).toBe(0);
    link.set({ latency: 100 });
    run(network, 500);
    expect(vi.getTimerCount()).toBeGreaterThan(0);
    link.set({ latency: 0 });
    run(network, 50);
    expect(vi.getTimerCount()).toBe(0);
  });

  it.each([0, 100])('cuts the connection, and the next one has the latency %i too', (latency) => {
    const { network, player, link } = startClient();
    link.set({ latency });
    link.cut();
    run(network, 50);
    expect(roundTripOf(player)).toBeUndefined();
    run(network, 3000);
    expect(player.statuses.values).toEqual(['connecting', 'playing', 'reconnecting', 'playing']);
    expect(new Set(player.seats.values.map(({ seat }) => seat))).toEqual(new Set([0]));
    expect(roundTripOf(player)).toBeCloseTo(20 + 2 * latency, -1);
    expect(networkProbeOf(player.match)!.connections.size).toBe(1);
  });

  it('is an outage while all is lost', () => {
    const { network, player, link } = startClient();
    link.set({ loss: 1 });
    run(network, 7000);
    expect(player.statuses.values.at(-1)).toBe('reconnecting');
    link.reset();
    run(network, 3000);
    expect(player.statuses.values.at(-1)).toBe('playing');
  });

  it('lets no more through than the bandwidth', () => {
    const { network, player, link } = startClient();
    const probe = networkProbeOf(player.match)!;
    const receivedIn = (duration: number) => {
      const before = probe.bytesReceived;
      run(network, duration);
      return probe.bytesReceived - before;
    };
    player.input = right;
    expect(receivedIn(2000)).toBeGreaterThan(800);
    link.set({ bandwidth: 200 });
    expect(receivedIn(2000)).toBeLessThanOrEqual(400);
  });

  it('keeps a reliable connection whole and in order through every change', () => {
    const { network, match, statuses, log, link } = startLoggedClient(true);
    for (const change of [
      () => link.set({ latency: 300, jitter: 200 }),
      () => link.set({ latency: 5, loss: 0.3 }),
      () => link.reset(),
      () => link.set({ bandwidth: 150 }),
      () => link.set({ bandwidth: Infinity, latency: 1 }),
      () => link.set({ loss: 1 }),
      () => link.set({ loss: 0.1, latency: 400 }),
      () => link.set({ loss: 1 }),
      () => link.reset(),
    ]) {
      change();
      run(network, 700);
    }
    expect(statuses.values).toEqual(['connecting', 'playing']);
    expect(log.up.length).toBeGreaterThan(50);
    expect(log.upGot).toEqual(log.up);
    const bytesDown = log.down.reduce((sum, text) => sum + text.split(',').length, 0);
    expect(networkProbeOf(match)!.bytesReceived).toBe(bytesDown);
  });

  it("drops that share of an unreliable connection's messages", () => {
    const { network, log, link } = startLoggedClient(false);
    link.set({ loss: 0.3 });
    run(network, 10_000);
    const arrived = log.upGot.length / log.up.length;
    expect(arrived).toBeGreaterThan(0.6);
    expect(arrived).toBeLessThan(0.8);
  });

  it("delivers an ended match's leave, and worsens the loop's next match", () => {
    const { network, room, player, link, state } = startClient();
    link.set({ latency: 100 });
    player.match.dispose();
    run(network, 300);
    expect(state().players).toEqual([]);
    expect(vi.getTimerCount()).toBe(0);

    const server = network.route().to((far) => room.accept(far));
    const match = predict(duel, { loop: player.loop, server });
    run(network, 2000);
    expect(roundTripOf({ match })).toBeCloseTo(200, -1);
  });

  it('leaves a loop without matches alone', () => {
    const link = linkConditionerOf(createLoop({ clock: createNetwork().clock() }));
    link.set({ latency: 100 });
    link.cut();
    expect([link.conditions.latency, vi.getTimerCount()]).toEqual([100, 0]);
  });
});

describe('a worsened link under rollback', () => {
  it("acts on a host's guests, later ones too, and a cut brings them all back", () => {
    const { network, host, join } = startPeers(duel);
    const early = join({ reliable: true });
    run(network, 1000);
    const link = linkConditionerOf(host.loop);
    link.set({ latency: 40 });
    const late = join();
    run(network, 4000);
    for (const peer of [host, early, late]) expect(roundTripOf(peer)).toBeCloseTo(80, -1);

    link.cut();
    run(network, 50);
    expect(host.now().connected).toEqual([]);
    run(network, 4000);
    expect(host.now().connected).toEqual([1, 2]);
    for (const peer of [host, early, late]) {
      expect(roundTripOf(peer)).toBeCloseTo(80, -1);
      expect([peer.statuses.values.at(-1), peer.desyncs.values]).toEqual(['playing', []]);
    }
  });

  it("acts on a guest's own connection alone", () => {
    const { network, join } = startPeers(duel);
    const [slow, other] = [join(), join()];
    run(network, 1000);
    linkConditionerOf(slow.loop).set({ latency: 40 });
    run(network, 4000);
    expect(roundTripOf(slow)).toBeCloseTo(80, -1);
    expect(roundTripOf(other)).toBeCloseTo(0, -1);
  });
});
