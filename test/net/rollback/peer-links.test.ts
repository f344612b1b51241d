import { filter, map, Subject, tap } from 'rxjs';
import { createLoop } from 'tickstream';
import type { Transport } from 'tickstream/net';
import type { GameEvent } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { readRuns } from '../../../src/net/rollback/input-queue';
import { toGuest, toHost } from '../../../src/net/rollback/peer-protocol';
import { record } from '../../support/loops';
import { brawl, idle } from '../brawl';
import { startPeers } from '../peer-rig';

type Rig = ReturnType<typeof startPeers<ReturnType<typeof brawl.create>, typeof idle, GameEvent>>;

/** Joins a guest whose messages are kept, in both directions. */
function joinOverheard({ network, accept, join }: Rig, link: Parameters<Rig['join']>[0]) {
  const [up, down]: [Uint8Array[], Uint8Array[]] = [[], []];
  const overhear = (end: Transport, heard: Uint8Array[]): Transport => ({
    message$: end.message$.pipe(tap((bytes) => heard.push(bytes))),
    send: (bytes) => end.send(bytes),
    close: () => end.close(),
    now: () => network.now,
    reliable: end.reliable,
    get buffered() {
      return end.buffered!;
    },
  });
  const connector = network.route(link).to((far) => accept(overhear(far, up)));
  const host = connector.pipe(map((near) => overhear(near, down)));
  return { guest: join({}, { peers: { host } }), up, down };
}

describe('over a reliable link', () => {
  it('an idle guest sends under 600 bytes a second', () => {
    const rig = startPeers(brawl);
    const { guest, up } = joinOverheard(rig, { latency: 75, reliable: true });
    rig.run(5000);
    up.length = 0;
    const { confirmedTick } = guest.now();
    rig.run(5000);
    expect(up.reduce((sum, { length }) => sum + length, 0) / 5).toBeLessThan(600);
    expect(guest.now().confirmedTick - confirmedTick).toBeGreaterThan(290);
  });

  it('no input is sent twice', () => {
    const rig = startPeers(brawl);
    const { guest, up, down } = joinOverheard(rig, { latency: 75, loss: 0.05, reliable: true });
    let ticks = 0;
    guest.play = () => ({ ...idle, step: ++ticks % 2 });
    rig.run(4000);
    const streams = [
      up.map((bytes) => toHost.read(bytes)).flatMap((m) => (m.type === 'report' ? [m.inputs] : [])),
      down.map((b) => toGuest.read(b)).flatMap((m) => (m.type === 'update' ? [m.inputs[1]!] : [])),
    ];
    for (const sent of streams) {
      const sentTicks = sent.flatMap(({ first, bytes }) =>
        readRuns(bytes, brawl.input.bytes).flatMap((run) =>
          Array.from({ length: run.ticks }, () => first++),
        ),
      );
      expect([sentTicks.length > 100, new Set(sentTicks).size]).toEqual([true, sentTicks.length]);
    }
  });

  it('a guest without frames keeps its connection, and gets a message a second', () => {
    const rig = startPeers(brawl);
    const { guest, down } = joinOverheard(rig, { latency: 20, reliable: true });
    rig.run(1000);
    guest.isFrozen = true;
    rig.run(3000);
    down.length = 0;
    rig.run(30_000);
    expect(down.filter((bytes) => toGuest.read(bytes).type !== 'pong').length).toBeLessThan(32);
    expect(new Set(rig.host.stats.pluck('connected').flatMap(String))).toEqual(new Set(['1']));
    guest.isFrozen = false;
    rig.run(2000);
    expect(guest.statuses.values.at(-1)).toBe('playing');
  });
});

it.each([true, false])('a large snapshot crosses a narrow link (reliable: %s)', (reliable) => {
  const ballast = new Uint8Array(100_000);
  const rig = startPeers(
    { ...brawl, create: (seed) => ({ ...brawl.create(seed), ballast }) } as typeof brawl,
    { players: 1, record: false },
  );
  rig.host.confirmed.stop();
  rig.host.states.stop();
  rig.host.match.state$.subscribe();
  rig.run(13_000);
  const { guest, down } = joinOverheard(rig, { latency: 40, bandwidth: 8000, reliable });
  const progress = record(guest.match.download$);
  while (!guest.statuses.values.includes('playing') && rig.network.now < 60_000) rig.run(500);
  expect(guest.statuses.values).toEqual(['connecting', 'joining', 'playing']);
  const { received, total } = progress.values.at(-1)!;
  expect([received, progress.values.length]).toEqual([total, Math.ceil(total / 1100)]);
  const pieces = down.filter((bytes) => toGuest.read(bytes).type === 'chunk').length;
  expect(pieces).toBeLessThanOrEqual(progress.values.length * (reliable ? 1 : 1.2));
});

describe('a slow guest', () => {
  it.each([1, 2, 3])('at %i fps sits out, and plays again once it has recovered', (slowFps) => {
    const { host, join, run, network } = startPeers(brawl);
    let [fps, frames] = [60, 0];
    const clock = network.clock(60).pipe(filter(() => frames++ % (60 / fps) === 0));
    const guest = join({ latency: 20 }, { loop: createLoop({ clock, hz: 60 }) });
    run(2000);
    fps = slowFps;
    run(6000);
    const { tick } = host.now();
    run(10_000);
    expect(host.now().tick - tick).toBeGreaterThan(595);
    expect(guest.statuses.values.at(-1)).toBe('joining');
    fps = 60;
    run(6000);
    expect(guest.statuses.values.at(-1)).toBe('playing');
  });

  it('is not one that hitches now and then, or that shares slow motion with the host', () => {
    const { host, join, run } = startPeers(brawl);
    const guest = join({ latency: 20 }, { fps: 30 });
    for (const isFrozen of [false, true, false, true, false]) {
      guest.isFrozen = isFrozen;
      run(isFrozen ? 1500 : 2500);
    }
    host.loop.scale = guest.loop.scale = 0.5;
    run(6000);
    expect(host.confirmed.values.at(-1)!.state.fighters[1]!.left).toEqual([]);
  });
});

it('a guest whose seat has lapsed takes a free one, even in another match, and can tell', () => {
  const [first, second] = [startPeers(brawl), startPeers(brawl, { seed: 9 })];
  const guest$ = new Subject<Transport>();
  let rig = first;
  guest$.subscribe((far) => rig.accept(far));
  const route = first.network.route({ latency: 10 });
  const guest = first.join({}, { peers: { host: route.to((far) => guest$.next(far)) } });
  const run = (time: number) => {
    for (; time > 0; time -= 10) for (const each of [first, second]) each.run(10);
  };
  run(3000);
  rig = second;
  route.cut();
  run(2000);
  expect(guest.seats.values.at(-1)).toMatchObject({ seat: 1, lapses: 1 });
  expect([guest.statuses.values.at(-1), guest.match.replay().seed]).toEqual(['playing', 9]);
  const { tick, state } = guest.confirmed.values.at(-10)!;
  expect(state).toEqual(second.host.confirmed.values[tick - 1]!.state);
});

it("the host's stats tell which guests are connected", () => {
  const { host, join, run } = startPeers(brawl);
  const guests = [join(), join()];
  run(1000);
  expect([host, guests[0]!].map(({ now }) => now().connected)).toEqual([[1, 2], [0]]);
  guests[0]!.match.dispose();
  run(100);
  expect(host.now().connected).toEqual([2]);
});

it('a guest that joined from a snapshot is told why it has no replay', () => {
  const { join, run } = startPeers(brawl, { players: 1 });
  run(15_000);
  const guest = join();
  run(1000);
  expect(() => guest.match.replay()).toThrow('this guest joined from a snapshot');
});

describe('a correction', () => {
  const walking: typeof brawl = {
    ...brawl,
    entities: ({ fighters }) =>
      fighters.map(({ x }, id) => ({ id, pose: { position: { x: x / 10, y: 0, z: 0 } } })),
  };

  /** The longest move of the guest's fighter in one of the host's frames, in walking steps. */
  function longestMove(hostFps: number, options: object) {
    const { host, join, run } = startPeers(walking, { hostFps, ...options });
    const guest = join({ latency: 90 });
    run(4000);
    let ticks = 0;
    guest.play = () => ({ ...idle, step: Math.floor(ticks++ / 30) % 2 ? 1 : -1 });
    const drawn = record(host.match.entities$.pipe(map((all) => all[1]!.pose.position.x)));
    run(3000);
    const moves = drawn.values.slice(1).map((x, i) => Math.abs(x - drawn.values[i]!));
    return Math.max(...moves) / (6 / hostFps);
  }

  it.each([30, 60, 144])('is eased at %i fps', (fps) => {
    expect(longestMove(fps, {})).toBeLessThan(3.2);
  });

  it.each([{ halfLife: 0 }, { snap: { distance: 0.1 } }])('is drawn at once with %j', (options) => {
    expect(longestMove(144, options)).toBeGreaterThan(8);
  });
});
