import { map, NEVER, of } from 'rxjs';
import { createHeap, createTable, type Table } from 'tickstream/columns';
import { createRandom, hashData } from 'tickstream/math';
import { predict, rollback, type RollbackOptions, type Transport } from 'tickstream/net';
import { copyState, type GameEvent, verifyReplay } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { toGuest, toHost } from '../../../src/net/rollback/peer-protocol';
import { record, startLoop } from '../../support/loops';
import { block, brawl, idle, punch } from '../brawl';
import { runOffline, startPeers } from '../peer-rig';

type Rig = ReturnType<typeof startPeers<State, typeof idle, GameEvent>>;
type State = ReturnType<typeof brawl.create>;
type Peer = Rig['host'];

/** Changes its input in most ticks. */
function fidget(peer: Peer, seed: number) {
  const random = createRandom(seed);
  peer.play = () => ({ block: false, punch: random.int(0, 20) === 0, step: random.int(-1, 1) });
}

function startPair(latency: number, options: Partial<RollbackOptions> = {}) {
  const rig = startPeers(brawl, options);
  const guest = rig.join({ latency });
  rig.run(4000);
  return { ...rig, guest };
}

/** Checks each confirmed state against an offline run of the host's replay. */
function expectOneHistory(host: Peer, ...guests: Peer[]) {
  const { states } = runOffline(brawl, host.match.replay());
  for (const { confirmed, desyncs } of [host, ...guests]) {
    const common = confirmed.values.filter(({ tick }) => tick < states.length);
    expect(common.map(({ state }) => state)).toEqual(common.map(({ tick }) => states[tick]));
    expect(states.length - common.at(-1)!.tick).toBeLessThan(30);
    expect(desyncs.values).toEqual([]);
  }
}

const fighter = (peer: Peer, seat: number) => peer.confirmed.values.at(-1)!.state.fighters[seat]!;

/** The same rules, but for one slip. */
const slipping = (at: number, slip: (state: State) => void): typeof brawl => ({
  ...brawl,
  step(state, seats, context) {
    if (context.tick === at) slip(state);
    return brawl.step(state, seats, context);
  },
});

describe('the handshake', () => {
  it("waits for the players, then starts all at tick 1 with the host's seed", () => {
    const { host, join, run } = startPeers(brawl, { players: 3, seed: 77 });
    const first = join({ latency: 20 }, { seed: 5 });
    run(3000);
    expect([host, first].map(({ statuses }) => statuses.values.at(-1))).toEqual([
      'waiting',
      'waiting',
    ]);
    expect(host.states.values).toEqual([]);
    const second = join({ latency: 50, loss: 0.2 });
    run(3000);
    for (const [seat, peer] of [host, first, second].entries()) {
      expect([peer.seats.pluck('seat'), peer.match.replay().seed]).toEqual([[seat], 77]);
      expect(peer.confirmed.values[0]!.state.fighters.map(({ joined }) => joined)).toEqual([
        [1],
        [1],
        [1],
        [],
      ]);
    }
    expect(first.statuses.values).toEqual(['connecting', 'waiting', 'playing']);
  });

  it('refuses another version, a fifth peer, and a client of a server', () => {
    const { accept, join, run } = startPeers(brawl);
    const other = join({}, { game: { ...brawl, version: 2 } });
    const guests = [join(), join(), join(), join()];
    const { loop, tick } = startLoop({ hz: 60 });
    const client = record(predict(brawl, { loop, server: other.route.to(accept) }).state$);
    for (let i = 0; i < 30; i++) {
      tick();
      run(17);
    }
    expect(other.states.error).toMatchObject({
      fault: 'game',
      message: 'rollback: the host runs "brawl" version 1, not "brawl" version 2',
    });
    expect(guests[3]!.states.error).toMatchObject({ fault: 'full' });
    expect(String(client.error)).toContain('this host is joined with rollback');
  });

  it.each([0, 10, 30])('starts at 10 Hz with a host at 10 fps, and a latency of %i', (latency) => {
    const { join, run } = startPeers({ ...brawl, hz: 10 }, { hostFps: 10, players: 1 });
    run(1000);
    const guest = join({ latency });
    run(2000);
    expect(guest.statuses.values.at(-1)).toBe('playing');
  });

  it('starts before anything is subscribed, without the presses or the breaks of the lobby', () => {
    const { host, join, run } = startPeers(brawl, { players: 3 });
    const early = join({ latency: 10 });
    host.press(punch);
    run(1000);
    early.route.cut();
    run(1000);
    const late = join();
    late.states.stop();
    run(500);
    expect(late.statuses.values.at(-1)).toBe('playing');
    late.match.state$.subscribe();
    run(500);
    expect([fighter(host, 0).punches, fighter(host, 1).joined]).toEqual([0, [1]]);
  });

  it('lets a guest catch up at 500 Hz', () => {
    const { join, run } = startPeers({ ...brawl, hz: 500 }, { players: 1, rollbackTicks: 60 });
    run(1500);
    const guest = join({ latency: 120 });
    run(3500);
    expect(guest.statuses.values).toContain('playing');
  });

  it('takes a guest into an old match at its present tick, and plays on past 2^16', () => {
    const { host, join, run } = startPeers(brawl, { players: 1, record: false });
    run(20);
    host.loop.advance(2 ** 16 - 150);
    const guest = join({ latency: 30 });
    [host, guest].forEach(fidget);
    run(5000);
    const { tick, state } = guest.confirmed.values.at(-10)!;
    expect(guest.confirmed.values[0]!.tick).toBeGreaterThan(2 ** 16 - 250);
    expect([tick > 2 ** 16, state.fighters[1]!.punches > 0]).toEqual([true, true]);
    expect(state).toEqual(host.confirmed.values[tick - 1]!.state);
  });

  it("plays on as a connection's serials pass 2^16, both ways", () => {
    // Each end is shown the other's serials as they would be 18 minutes into the connection.
    const serials: number[][] = [];
    const aged = (end: Transport, messages: typeof toHost | typeof toGuest): Transport => {
      const seen: number[] = [];
      serials.push(seen);
      const age = (bytes: Uint8Array) => {
        const message = messages.read(bytes);
        if (!('serial' in message)) return bytes;
        const serial = message.serial + 2 ** 16 - 60;
        seen.push(serial);
        return messages.write({ ...message, serial } as never);
      };
      return {
        message$: end.message$.pipe(map(age)),
        send: (bytes) => end.send(bytes),
        close: () => end.close(),
        now: () => network.now,
      };
    };
    const { host, join, run, network, accept } = startPeers(brawl);
    const [near, far] = network.route({ latency: 30 }).pair();
    accept(aged(far, toHost));
    const guest = join({}, { peers: { host: of(aged(near, toGuest)) } });
    [host, guest].forEach(fidget);
    run(4000);
    for (const seen of serials)
      expect(seen).toEqual(expect.arrayContaining([2 ** 16 - 1, 2 ** 16 + 100]));
    expect([fighter(host, 1).left, guest.now().confirmedTick > 200]).toEqual([[], true]);
    expectOneHistory(host, guest);
  });

  it('refuses at once a saved state that could not be sent', () => {
    const game = {
      ...brawl,
      save: () => ({ x: NaN }),
      load: () => brawl.create(0),
      checksum: () => 0,
    };
    expect(() => startPeers(game)).toThrow('rollback: state.x is NaN');
  });

  it.each([
    [{ rollbackTicks: -1 }, 'rollback: rollbackTicks must be a whole number from 0 to 60, got -1'],
    [{ inputDelayTicks: 0.5 }, 'inputDelayTicks must be a whole number from 0 to 60, got 0.5'],
    [{ players: 5 }, 'players must be a whole number from 1 to 4, got 5'],
    [{ peers: {} }, 'peers.host must be an Observable, got undefined'],
  ])('refuses the options %j', (change, message) => {
    const { loop } = startLoop({ hz: 60 });
    expect(() =>
      rollback(brawl, { loop, peers: { guest$: NEVER }, ...(change as object) }),
    ).toThrow(message);
  });
});

describe('inputs', () => {
  it.each([0, 2, 5])('act after a delay of %i ticks', (inputDelayTicks) => {
    const { guest, run } = startPair(20, { inputDelayTicks });
    const { tick } = guest.now();
    guest.press({ ...idle, step: 1 });
    run(200);
    const moved = guest.states.values.find(({ current }) => current.fighters[1]!.x > 0)!;
    expect(moved.tick).toBe(tick + 1 + inputDelayTicks);
  });

  it('are guessed to stay held but not pressed, so that only a change rolls back', () => {
    const { host, guest, run } = startPair(60, { inputDelayTicks: 0 });
    const stats = record(host.match.stats$);
    guest.play = () => ({ ...idle, step: 1 });
    guest.press({ ...punch, step: 1 });
    run(1000);
    const depths = stats.pluck('rollbackTicks').filter(Boolean);
    expect(depths).toHaveLength(1);
    expect(depths[0]).toBeGreaterThanOrEqual(3);
    expect(Math.max(...host.states.values.map(({ current }) => current.fighters[1]!.punches))).toBe(
      1,
    );
    const moves = host.states.values.map(
      ({ previous, current }) => current.fighters[1]!.x - previous.fighters[1]!.x,
    );
    expect(new Set(moves)).toEqual(new Set([0, 1]));
  });

  it.each([0, 6])('never roll back in lockstep, with a delay of %i', (inputDelayTicks) => {
    const { host, guest, run } = startPair(40, { rollbackTicks: 0, inputDelayTicks });
    fidget(host, 1);
    fidget(guest, 2);
    const before = host.now();
    run(3000);
    expect([host, guest].flatMap(({ stats }) => stats.pluck('rollbackTicks')).some(Boolean)).toBe(
      false,
    );
    expect(host.now().stalls > before.stalls).toBe(inputDelayTicks === 0);
    expectOneHistory(host, guest);
  });

  it('stall a full window, keep a press for later, and are corrected all the same', () => {
    const rig = startPeers(brawl, { players: 3, inputDelayTicks: 0 });
    const { host, run } = rig;
    const [slow, silent] = [rig.join({ latency: 10 }), rig.join({ latency: 10 })];
    run(2000);
    for (const { route } of [slow, silent]) route.set({ partitioned: true });
    slow.press(punch);
    run(700);
    host.press(punch);
    const stalled = host.now();
    expect(stalled).toMatchObject({ tick: stalled.confirmedTick + 8, waitingFor: [1, 2] });
    expect(host.states.values.at(-1)!.previous).toBe(host.states.values.at(-1)!.current);

    slow.route.set({ partitioned: false });
    run(200);
    expect(host.now()).toMatchObject({ waitingFor: [2] });
    expect(host.states.values.at(-1)!.current.fighters.map(({ punches }) => punches)).toEqual([
      0, 1, 0, 0,
    ]);
    silent.route.set({ partitioned: false });
    run(1000);
    expect([fighter(host, 0).punches, fighter(host, 2).left]).toEqual([1, []]);
    expect(host.statuses.values.slice(-3)).toEqual(['playing', 'interrupted', 'playing']);
  });

  it('move a guest no faster when it makes them at five times the rate', () => {
    const { host, guest, run } = startPair(20);
    const { tick } = host.now();
    guest.loop.scale = 5;
    guest.play = () => ({ ...idle, step: 1 });
    run(2000);
    expect(host.now().tick - tick).toBeLessThanOrEqual(120);
    expect(fighter(host, 1).x).toBeLessThanOrEqual(120);
  });

  it('that are wrong and confirmed in one update are run again before the checksum', () => {
    // With two peers, each of the other's inputs is confirmed as it arrives, and most are a surprise.
    const { host, guest, run } = startPair(50, { inputDelayTicks: 0 });
    fidget(host, 1);
    fidget(guest, 2);
    run(10_000);
    expect(host.stats.pluck('rollbackTicks').filter(Boolean).length).toBeGreaterThan(300);
    expectOneHistory(host, guest);
    for (const { match } of [host, guest])
      expect(verifyReplay(brawl, match.replay()).mismatch).toBeUndefined();
  });
});

describe('pace', () => {
  it.each(['host', 'guest'] as const)('slows the %s gently when it is ahead', (name) => {
    const rig = startPair(20);
    const [ahead, behind] = name === 'host' ? [rig.host, rig.guest] : [rig.guest, rig.host];
    const rates = record(ahead.loop.rate$);
    behind.loop.pause();
    rig.run(100);
    behind.loop.resume();
    rig.run(500);
    expect(ahead.now().advantageTicks).toBeGreaterThan(2);
    expect(behind.loop.rate).toBe(1);
    rig.run(4000);
    expect(Math.abs(ahead.now().tick - behind.now().tick)).toBeLessThanOrEqual(1);
    expect(Math.min(...rates.values)).toBeGreaterThanOrEqual(0.9);
    expect([ahead.now().roundTrip, behind.now().roundTrip]).toEqual([
      expect.closeTo(40, 0),
      expect.closeTo(40, 0),
    ]);
  });
});

describe('events across a rollback', () => {
  it('are told once if they stand, and so are those that are newly found', () => {
    const { host, guest, run } = startPair(60, { inputDelayTicks: 0 });
    fidget(guest, 3);
    const { play } = guest;
    guest.play = () => ({ ...play(), punch: false });
    host.press(punch);
    run(1000);
    for (const peer of [host, guest])
      expect(peer.told('hit')).toEqual(['predicted 0/1', 'confirmed 0/1']);
  });

  it('are cancelled if they never happened', () => {
    const { host, guest, run } = startPair(60, { inputDelayTicks: 0 });
    guest.play = () => block;
    run(40);
    host.press(punch);
    run(1000);
    expect(host.told('hit')).toEqual(['predicted 0/1', 'cancelled 0/1']);
    expect(host.told('parry')).toEqual(['predicted 0/1', 'confirmed 0/1']);
    expect(guest.told('hit')).toEqual([]);
  });

  it('are the same when they move by a tick or two', () => {
    // The bell rings when the guest has walked 30 steps, and it pauses just before.
    const game: typeof brawl = {
      ...brawl,
      step(state, seats, context) {
        brawl.step(state, seats, context);
        if (state.fighters[1]!.x === 30 && seats[1]!.input.step)
          context.emit({ type: 'bell', key: 1 });
        return state;
      },
    };
    const { host, join, run } = startPeers(game, { inputDelayTicks: 0 });
    const guest = join({ latency: 60 });
    run(4000);
    let ticks = 0;
    guest.play = () => ({ ...idle, step: [29, 30].includes(++ticks) ? 0 : 1 });
    run(2000);
    const [predicted, confirmed] = host.events.pluck('tick');
    expect([host.told('bell'), confirmed! - predicted!]).toEqual([
      ['predicted 1', 'confirmed 1'],
      2,
    ]);
  });
});

describe('a desync', () => {
  it("is reported to both with its tick and path, and repaired from the host's snapshot", () => {
    const { host, join, run } = startPeers(brawl, { players: 3 });
    const sound = join({ latency: 30 });
    const broken = join(
      { latency: 40, loss: 0.2 },
      { game: slipping(200, ({ fighters }) => fighters[2]!.x++) },
    );
    [host, sound, broken].forEach(fidget);
    run(10_000);
    const [path, { x }] = ['state.fighters[2].x', host.confirmed.values[199]!.state.fighters[2]!];
    const differences = [{ path, guest: x + 1, host: x }];
    const desync = { tick: 200, isFirstTick: true, seat: 2, path, differences, hasMore: false };
    expect([host, sound, broken].map(({ desyncs }) => desyncs.values)).toEqual([
      [desync],
      [],
      [desync],
    ]);

    const { states, events } = runOffline(brawl, host.match.replay());
    const { tick, state } = broken.confirmed.values.at(-30)!;
    expect(state).toEqual(states[tick]);
    expect(broken.confirmed.pluck('tick')).toEqual(broken.confirmed.values.map((_, i) => i + 1));
    const hits = broken
      .told('hit')
      .filter((report) => report.startsWith('confirmed'))
      .slice(0, 40);
    expect(hits).toEqual(events.slice(0, 40).map(({ key }) => `confirmed ${key}`));
    expect([
      broken.match.replay().whole,
      verifyReplay(brawl, broken.match.replay()).mismatch,
    ]).toEqual([true, undefined]);
  });

  it.each([9500, 13_000])('is reported though an outage of %i ms follows it', (outage) => {
    const { host, join, run } = startPeers(brawl);
    const guest = join({ latency: 40 }, { game: slipping(100, (state) => state.mix++) });
    while (!(guest.now()?.confirmedTick >= 120)) run(5);
    run(60);
    guest.route.set({ partitioned: true });
    run(outage);
    guest.route.set({ partitioned: false });
    run(6000);
    for (const { desyncs } of [host, guest]) {
      expect(desyncs.values).toMatchObject([{ tick: 120, isFirstTick: false }]);
    }
    expect(guest.confirmed.values.length === guest.now().confirmedTick).toBe(outage < 10_000);
    const { tick, state } = guest.confirmed.values.at(-20)!;
    expect(state).toEqual(host.confirmed.values[tick - 1]!.state);
  });

  it('in a state with hooks is repaired, though its snapshot takes longer than the history', () => {
    const ballast = new Uint8Array(3_000_000);
    const withHooks = (game: typeof brawl): typeof brawl => ({
      ...game,
      save: (state) => ({ state: copyState(state), ballast }),
      load: ({ state }: { state: State }) => copyState(state),
      checksum: ({ state }: { state: State }) => hashData(state),
    });
    const { join, run } = startPeers(withHooks(brawl), { rollbackTicks: 60 });
    const route = { latency: 400, loss: 0.1 };
    const guest = join(route, { game: withHooks(slipping(100, (state) => state.mix++)) });
    run(16_000);
    expect(guest.desyncs.values).toEqual([]);
    run(12_000);
    expect(guest.desyncs.values).toMatchObject([{ tick: 100, seat: 1, path: 'state.state.mix' }]);
  });

  it('in the very first state is found before the match starts', () => {
    const { join, run } = startPeers(brawl, { players: 3 });
    const guest = join({ latency: 10 }, { game: { ...brawl, create: () => brawl.create(9) } });
    run(1000);
    expect(guest.desyncs.values).toMatchObject([
      { tick: 0, isFirstTick: true, seat: 1, path: 'state.mix' },
    ]);
  });

  it('in a column is named by its row, and a large snapshot crosses a lossy link', () => {
    const heap = createHeap({ megabytes: 4 });
    const herd = (slipAt: number) => ({
      ...brawl,
      create() {
        const cows = createTable(heap, { capacity: 5000, columns: { x: 'f64', y: 'f64' } });
        while (cows.count < 5000) cows.add({ y: cows.count });
        return { cows };
      },
      step(state: { cows: Table<{ x: 'f64'; y: 'f64' }> }, _: unknown, { tick }: { tick: number }) {
        state.cows.columns.x[tick % 5000]! += tick;
        if (tick === slipAt) state.cows.columns.y[4321] = 0;
        return state;
      },
    });
    const { host, join, run } = startPeers(herd(-1) as never as typeof brawl);
    const guest = join({ latency: 50, loss: 0.2, reordering: 0.2 }, { game: herd(70) as never });
    run(8000);
    expect(guest.desyncs.values).toMatchObject([
      {
        tick: 70,
        seat: 1,
        differences: [{ path: 'state.cows.columns.y[4321]', guest: 0, host: 4321 }],
      },
    ]);
    expect(guest.now().confirmedTick).toBeGreaterThan(360);
    host.match.dispose();
    run(1000);
    expect(heap.free).toBe(heap.size);
  });
});

describe('a peer that goes', () => {
  function startThree() {
    const rig = startPeers(brawl, { players: 3 });
    const [stays, goes] = [rig.join({ latency: 30 }), rig.join({ latency: 20 })];
    rig.run(10);
    [rig.host, stays, goes].forEach(fidget);
    rig.run(2000);
    return { ...rig, stays, goes, seat: goes.seats.values[0]!.seat };
  }

  it.each([
    ['leaves', 200, (peer: ReturnType<Rig['join']>) => peer.match.dispose()],
    ['is cut off', 2300, (peer: ReturnType<Rig['join']>) => peer.route.set({ partitioned: true })],
  ])('%s at one tick for the others, who play on', (_, wait, go) => {
    const { host, stays, goes, seat, run } = startThree();
    go(goes);
    run(wait);
    const { tick } = host.now();
    run(2000);
    expect(fighter(host, seat).left).toHaveLength(1);
    expect(fighter(stays, seat).left).toEqual(fighter(host, seat).left);
    expect(host.now().tick - tick).toBeGreaterThan(110);
    expect(goes.confirmed.values.at(-1)!.tick).toBeLessThan(fighter(host, seat).left[0]!);
    expectOneHistory(host, stays);
  });

  it('keeps its seat through a broken connection, and the game does not notice', () => {
    const { host, stays, goes, seat, run } = startThree();
    goes.route.cut();
    run(3000);
    expect(fighter(host, seat)).toMatchObject({ joined: [1], left: [] });
    expectOneHistory(host, stays, goes);
  });

  it.each([
    ['frozen for a moment', 'isFrozen', 4000, true],
    ['frozen for longer than the history', 'isFrozen', 60_000, false],
    ['paused for a moment', 'paused', 4000, true],
    ['paused for longer than the history', 'paused', 30_000, false],
  ])('%s is left behind, and rejoins', (_, how, duration, seesEveryTick) => {
    const { host, stays, goes, seat, run } = startThree();
    const stop = (isStopped: boolean) => {
      if (how === 'isFrozen') goes.isFrozen = isStopped;
      else goes.loop[isStopped ? 'pause' : 'resume']();
    };
    stop(true);
    run(duration);
    expect(host.now().tick).toBeGreaterThan(((duration - 500) * 60) / 1000);
    stop(false);
    run(4000);
    const { joined, left } = fighter(goes, seat);
    expect([joined.length, left.length, goes.statuses.values.slice(-2)]).toEqual([
      2,
      1,
      ['joining', 'playing'],
    ]);
    expect(goes.confirmed.values.length === goes.now().confirmedTick).toBe(seesEveryTick);
    expect(goes.match.replay().whole).toBe(seesEveryTick);
    expectOneHistory(host, stays, goes);
  });

  it('again and again, on a flaky link, is let back in at once each time', () => {
    const { goes, run } = startThree();
    for (let outage = 0; outage < 4; outage++) {
      goes.route.set({ partitioned: true });
      run(2500);
      goes.route.set({ partitioned: false });
      run(700);
      expect(goes.statuses.values.slice(-2)).toEqual(['joining', 'playing']);
    }
  });

  it('comes back with its token after a reload, without holding up the others', () => {
    const { host, stays, goes, seat, join, run } = startThree();
    run(15_000);
    const { tick } = host.now();
    const again = join({ latency: 20 }, { token: goes.seats.values[0]!.token });
    run(3000);
    expect([[...new Set(again.seats.pluck('seat'))], again.statuses.values.at(-1)]).toEqual([
      [seat],
      'playing',
    ]);
    expect(goes.states.error).toMatchObject({ fault: 'replaced' });
    expect(host.now().tick - tick).toBeGreaterThan(160);
    expectOneHistory(host, stays, again);
  });

  it.each([null, 'from an earlier match'])('joins as a newcomer with the token %j', (token) => {
    const { host, join, run } = startThree();
    const late = join({ latency: 20 }, { token });
    run(3000);
    expect([[...new Set(late.seats.pluck('seat'))], late.statuses.values.at(-1)]).toEqual([
      [3],
      'playing',
    ]);
    expectOneHistory(host, late);
  });

  it('has its seat given to a newcomer only when no other is free', () => {
    const { goes, seat, join, run } = startThree();
    goes.isFrozen = true;
    goes.route.cut();
    run(25_000);
    const newcomers = [join(), join()];
    run(1000);
    goes.isFrozen = false;
    run(1000);
    expect(newcomers.map(({ seats }) => seats.values[0]!.seat)).toEqual([3, seat]);
    expect(goes.states.error).toMatchObject({ fault: 'full' });
  });
});

describe('losing the host', () => {
  it('ends the match at once when it leaves', () => {
    const { host, guest, run } = startPair(20);
    host.match.dispose();
    run(100);
    expect(guest.states.error).toMatchObject({
      fault: 'host-lost',
      message: 'rollback: the host has left',
    });
    expect(verifyReplay(brawl, guest.match.replay()).ticks).toBeGreaterThan(200);
  });

  it('ends it after a while when it falls silent, with nothing confirmed meanwhile', () => {
    const { guest, run } = startPair(20);
    guest.route.set({ partitioned: true });
    run(100);
    const { confirmedTick } = guest.now();
    run(19_000);
    expect([guest.statuses.values.at(-1), guest.states.error]).toEqual(['interrupted', undefined]);
    run(2000);
    expect([guest.states.error, guest.now()]).toMatchObject([
      { fault: 'host-lost' },
      { confirmedTick },
    ]);
  });

  it('ends it when its game throws, without telling what', () => {
    const { host, join, run } = startPeers(slipping(100, () => JSON.parse('{')));
    const guest = join({}, { game: brawl });
    run(3000);
    expect(host.states.error).toBeInstanceOf(SyntaxError);
    expect(guest.states.error).toMatchObject({
      fault: 'host-lost',
      message: "rollback: the host's game has failed",
    });
  });
});
