import { isDeepStrictEqual } from 'node:util';
import { map } from 'rxjs';
import { createRandom } from 'tickstream/math';
import type { EventReport, GameEvent } from 'tickstream/sim';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { brawl } from '../brawl';
import { runOffline, startPeers } from '../peer-rig';

/** A goal every half second, whose key shows a desync, and a secret for each seat in between. */
const scoring = (slipAt = -1, extra: object = {}): typeof brawl => ({
  ...brawl,
  step(state, seats, context) {
    const { tick, emit } = context;
    if (tick === slipAt) state.fighters[0]!.x++;
    if (tick % 30 === 0) emit({ type: 'goal', key: `${tick}/${state.fighters[0]!.x}`, ...extra });
    if (tick % 30 === 10) emit({ type: 'bell', key: tick });
    seats.forEach(({ status }, seat) => {
      if (status === 'empty' || (status === 'present' && tick % 30 !== 20)) return;
      emit({ type: 'secret', key: `${seat}/${tick}`, audience: [seat] });
    });
    return brawl.step(state, seats, context);
  },
});

type Page = { events: { values: EventReport[] } };

/** The events that stand once every report of those pages is counted, as they were confirmed. */
function standing(...pages: Page[]) {
  const reports: EventReport[] = [];
  for (const report of pages.flatMap(({ events }) => events.values)) {
    if (report.status === 'confirmed') reports.push(report);
    if (!report.wasConfirmed) continue;
    const index = reports.findIndex(({ tick, event }) =>
      isDeepStrictEqual([tick, event], [report.tick, report.event]),
    );
    expect(index).not.toBe(-1);
    reports.splice(index, 1);
  }
  return reports;
}
const isPublic = ({ audience }: GameEvent) => !audience;
const publicEvents = (...pages: Page[]) =>
  standing(...pages)
    .filter(({ event }) => isPublic(event))
    .map(({ tick, event }) => `${tick} ${event.type} ${event.key}`);
const secrets = ({ events }: Page) => events.values.filter(({ event }) => !isPublic(event));

describe.each([
  ['datagrams', { latency: 30, loss: 0.1, reordering: 0.1 }],
  ['a reliable link', { latency: 30, reliable: true }],
])("a guest's events over %s", (_, link) => {
  function start(game = scoring(), own = game) {
    const rig = startPeers(game);
    const guest = rig.join(link, { game: own });
    rig.run(2000);
    const end = () => (rig.host.match.dispose(), rig.run(1000));
    return { ...rig, guest, end };
  }

  it('add up across a snapshot, in which the old ones are late', () => {
    const { host, guest, run, end } = start();
    guest.isFrozen = true;
    run(25_000);
    guest.isFrozen = false;
    run(4000);
    end();
    expect(guest.match.replay().whole).toBe(false);
    expect(publicEvents(guest)).toEqual(publicEvents(host));
    const lateAt = (tick: number) => standing(guest).find((each) => each.tick === tick)!.late;
    expect([60, 600, 1680].map(lateAt)).toEqual([undefined, true, undefined]);
  });

  it.each([1000, 15_000])('go on from the token after a reload at %i ms', (time) => {
    const { host, guest, join, run, end } = start();
    run(time);
    guest.loop.stop();
    guest.route.cut();
    run(1500);
    const again = join(link, { token: guest.seats.values.at(-1)!.token });
    run(3000);
    end();
    expect(again.seats.values.at(-1)).toMatchObject({ seat: 1, lapses: 0 });
    expect(publicEvents(guest, again)).toEqual(publicEvents(host));
    const keys = standing(guest, again).map(({ event }) => `${event.type} ${event.key}`);
    expect(new Set(keys).size).toBe(keys.length);
  });

  it.each([
    ['the same page', 3000],
    ['the same page', 15_000],
    ['a new page', 3000],
    ['a new page', 15_000],
  ])('add up in %s after the seat has lapsed for %i ms', (page, time) => {
    const { host, join, run } = startPeers({ ...scoring(), seats: 2 }, { reconnectWindow: 500 });
    const pages = [join(link)];
    const guest = pages[0]!;
    run(2000);
    guest.loop.stop();
    guest.route.cut();
    run(1000);
    const standIn = join(link);
    run(time);
    standIn.match.dispose();
    run(6000);
    if (page === 'the same page') guest.loop.start();
    else pages.push(join(link, { token: guest.seats.values.at(-1)!.token }));
    run(3000);
    host.match.dispose();
    run(1000);
    expect(pages.at(-1)!.seats.values.at(-1)).toMatchObject({ seat: 1, lapses: 1 });
    expect(publicEvents(...pages)).toEqual(publicEvents(host));
    const keys = [...pages, standIn].flatMap((each) =>
      secrets(each).flatMap(({ status, event }) => (status === 'confirmed' ? event.key : [])),
    );
    expect(new Set(keys).size).toBe(keys.length);
    const revoked = pages.flatMap(secrets).filter(({ wasConfirmed }) => wasConfirmed);
    expect(revoked.filter(({ tick }) => tick < 200)).toEqual([]);
  });

  // The host has the inputs from the start after the shorter absence, and a snapshot after the longer.
  it.each([
    ['the same page', 1000],
    ['the same page', 12_000],
    ['a new page', 1000],
    ['a new page', 12_000],
  ])('include the true secrets in %s after a desync and a lapse of %i ms', (page, time) => {
    const dealing = (slipAt?: number): typeof brawl => ({
      ...brawl,
      seats: 2,
      step(state, seats, context) {
        const { tick, emit } = context;
        const dealer = state.fighters[0]!;
        if (tick === slipAt) dealer.x++;
        if (tick % 15 === 0 && seats[1]!.status === 'present') {
          emit({ type: 'card', key: `${tick}/${dealer.x}`, audience: [1] });
        }
        return brawl.step(state, seats, context);
      },
    });
    const { host, join, run } = startPeers(dealing(), { reconnectWindow: 500 });
    const pages = [join(link, { game: dealing(200) })];
    const guest = pages[0]!;
    while (!guest.told('card').includes('confirmed 210/1')) run(10);
    guest.loop.stop();
    guest.route.cut();
    run(1000);
    const standIn = join(link);
    run(time);
    standIn.match.dispose();
    run(1000);
    if (page === 'the same page') guest.loop.start();
    else pages.push(join(link, { token: guest.seats.values.at(-1)!.token }));
    run(3000);
    host.match.dispose();
    run(1000);

    expect(pages.at(-1)!.seats.values.at(-1)!.lapses).toBe(1);
    const [, lent, returned] = host.confirmed.values.at(-1)!.state.fighters[1]!.joined;
    const cards = runOffline(dealing(), host.match.replay()).events.flatMap(({ type, key }) => {
      const tick = parseInt(String(key));
      return type === 'card' && (tick < lent! || tick >= returned!) ? key : [];
    });
    expect(cards).toContain('210/0');
    const told = standing(...pages).filter(({ event }) => event.type === 'card');
    expect(told.map(({ event }) => event.key)).toEqual(cards);
  });

  it('start from the beginning with the token of another match that has the same seed', () => {
    const { token } = start().guest.seats.values.at(-1)!;
    const { host, join, run, end } = start();
    const stranger = join(link, { token });
    run(2000);
    end();
    expect(stranger.seats.values.at(-1)!.lapses).toBe(1);
    expect(publicEvents(stranger)).toEqual(publicEvents(host));
  });

  it('include all that the host confirmed, if it leaves while the guest gets no frames', () => {
    const { host, guest, run, end } = start();
    guest.isFrozen = true;
    run(20_000);
    end();
    guest.isFrozen = false;
    run(100);
    expect(guest.states.error).toMatchObject({ fault: 'host-lost' });
    expect(publicEvents(host).length).toBeGreaterThan(70);
    expect(publicEvents(guest)).toEqual(publicEvents(host));
  });

  it('are put right by a repair, which leaves them in the true order', () => {
    const { host, guest, run, end } = start(scoring(), scoring(200));
    run(6000);
    end();
    const revoked = guest.events.values.filter(({ wasConfirmed }) => wasConfirmed);
    expect(revoked.map(({ event }) => event.key)).toEqual(
      expect.arrayContaining(['210/1', '240/1']),
    );
    expect(Math.min(...revoked.map(({ tick }) => tick))).toBe(210);
    expect(publicEvents(guest)).toEqual(publicEvents(host));
    // This bell was right, but came after a goal that was missing.
    const bells = guest.events.values.filter(({ event }) => event.key === 220);
    expect(bells.map(({ status, late }) => [status, late]).slice(1)).toEqual([
      ['confirmed', undefined],
      ['cancelled', undefined],
      ['predicted', true],
      ['confirmed', true],
    ]);
  });

  it('lose only the extra ones in a repair that finds none missing', () => {
    const game = scoring();
    const { host, guest, run, end } = start(game, {
      ...game,
      step(state, seats, context) {
        const next = game.step(state, seats, context);
        if (context.tick === 200) context.emit({ type: 'ghost', key: 1 });
        if (context.tick === 200) state.fighters[1]!.x++;
        return next;
      },
    });
    run(6000);
    const revoked = guest.events.values.filter(({ wasConfirmed }) => wasConfirmed);
    expect(revoked.map(({ event }) => event.type)).toEqual(['ghost']);
    end();
    expect(publicEvents(guest)).toEqual(publicEvents(host));
  });

  // The next page runs the match from its start, or from a snapshot before or after the wrong events.
  it.each([
    [200, 210, 0],
    [200, 240, 0],
    [800, 820, 0],
    [800, 840, 3000],
  ])('add up after a desync in tick %i and a reload in tick %i', (slipAt, reloadAt, pause) => {
    const { host, guest, join, run, end } = start(scoring(), scoring(slipAt));
    while (guest.now().confirmedTick < reloadAt) run(10);
    guest.loop.stop();
    guest.route.cut();
    expect(guest.desyncs.values).toEqual([]);
    expect(publicEvents(guest)).toContain(`${slipAt + 10} goal ${slipAt + 10}/1`);
    run(pause);
    const again = join(link, { token: guest.seats.values.at(-1)!.token });
    run(4000);
    end();
    expect(publicEvents(guest, again)).toEqual(publicEvents(host));
  });

  it('keep the token short, however large they are', () => {
    const { host, guest, join, run, end } = start(scoring(-1, { ballast: new Uint8Array(5000) }));
    run(900);
    guest.loop.stop();
    const again = join(link, { token: guest.seats.values.at(-1)!.token });
    run(3000);
    end();
    const longest = Math.max(...guest.seats.values.map(({ token }) => token.length));
    expect(longest).toBeLessThan(11_100);
    expect(publicEvents(guest, again)).toEqual(publicEvents(host));
  });

  it('are not guessed from a token that has been cut short', () => {
    const { guest, join, run } = start();
    guest.loop.stop();
    const { token } = guest.seats.values.find((each) => each.token.split('.').length === 3)!;
    const again = join(link, { token: token.slice(0, -8) });
    run(2000);
    expect(again.states.error).toMatchObject({
      fault: 'token',
      message: expect.stringContaining('the token is damaged'),
    });
  });

  it.each([0, 15_000])(
    "leave out the secrets of others, and of the seat's last holder (%i)",
    (time) => {
      const { host, guest, join, run, end } = start();
      run(time);
      guest.match.dispose();
      run(6000);
      const { tick } = host.now();
      const next = join(link);
      run(3000);
      end();
      const seatsOf = (page: Page) => new Set(secrets(page).flatMap(({ event }) => event.audience));
      expect([host, guest, next].map(seatsOf)).toEqual([new Set([0]), new Set([1]), new Set([1])]);
      expect(secrets(next)[0]!.tick).toBe(
        host.confirmed.values.at(-1)!.state.fighters[1]!.joined[1],
      );
      expect(Math.min(...secrets(next).map((each) => each.tick))).toBeGreaterThan(tick);
      expect(publicEvents(next)).toEqual(publicEvents(host));
    },
  );
});

describe.each([true, false])(
  'a lapsed guest that reloads again (break noticed: %s)',
  (isNoticed) => {
    it.each([60, 100, 140, 180, 220, 260])('has the only seat, after %i ms', (time) => {
      const { host, join, run } = startPeers({ ...scoring(), seats: 2 }, { reconnectWindow: 500 });
      const link = { latency: 40, reliable: true };
      const pages = [join(link)];
      const reload = () => {
        const { token } = pages.flatMap(({ seats }) => seats.values).at(-1)!;
        pages.push(join(link, { token }));
      };
      run(1000);
      pages[0]!.loop.stop();
      pages[0]!.route.cut();
      run(1000);
      const standIn = join(link);
      run(500);
      standIn.match.dispose();
      run(500);
      reload();
      run(time);
      pages[1]!.loop.stop();
      if (isNoticed) pages[1]!.route.cut();
      else pages[1]!.route.set({ partitioned: true });
      reload();
      run(2000);
      expect([pages[2]!.states.error, pages[2]!.statuses.values.at(-1)]).toEqual([
        undefined,
        'playing',
      ]);
      host.match.dispose();
      run(500);
      expect(publicEvents(...pages)).toEqual(publicEvents(host));
    });
  },
);

it('a page that reloads keeps its seat and its place in the events, with no code of its own', () => {
  const [items, page] = [new Map<string, string>(), new EventTarget()];
  vi.stubGlobal('sessionStorage', {
    getItem: (key: string) => items.get(key) ?? null,
    setItem: (key: string, value: string) => items.set(key, value),
    removeItem: (key: string) => items.delete(key),
  });
  vi.stubGlobal('addEventListener', page.addEventListener.bind(page));
  onTestFinished(() => void vi.unstubAllGlobals());
  const { host, join, run, network, accept } = startPeers(scoring());
  const route = network.route({ latency: 20 });
  const connector = route.to(accept);
  const peers = {
    host: connector.pipe(map((near) => Object.defineProperty(near, 'address', { value: 'table' }))),
  };
  const before = join({}, { peers });
  run(3000);
  before.loop.stop();
  page.dispatchEvent(new Event('pagehide'));
  // The next page has the storage as this one left it, and none of its matches.
  const left = [...items];
  route.cut();
  before.match.dispose();
  run(1000);
  for (const [key, value] of left) items.set(key, value);

  const after = join({}, { peers });
  run(3000);
  host.match.dispose();
  run(500);
  expect(after.seats.values.at(-1)).toMatchObject({ seat: 1, lapses: 0 });
  expect(publicEvents(before, after)).toEqual(publicEvents(host));
});

describe("the host's archive of events", () => {
  it('puts out a guest that has missed more than it keeps, and still takes a newcomer', () => {
    const { host, join, run } = startPeers(scoring(-1, { ballast: new Uint8Array(150_000) }));
    const guest = join({ reliable: true });
    run(1000);
    guest.isFrozen = true;
    run(25_000);
    guest.isFrozen = false;
    const newcomer = join({ reliable: true });
    run(5000);
    expect(guest.states.error).toMatchObject({
      fault: 'limit',
      message: expect.stringContaining('missed more events than the host keeps'),
    });
    expect(newcomer.statuses.values.at(-1)).toBe('playing');
    expect(host.now().connected).toEqual([newcomer.seats.values[0]!.seat]);
  });

  it('sends the plain fields of an event that has others', () => {
    const { join, run } = startPeers(scoring(-1, { points: 3, at: new Date(0) }), { players: 1 });
    run(15_000);
    const guest = join();
    run(1000);
    expect(standing(guest)[1]!.event).toEqual({ type: 'goal', key: '30/0', points: 3 });
  });
});

/** `RUNS=1000 npm test -- test/net/rollback/peer-events` is the full check. */
const seeds = Array.from({ length: Number(process.env.RUNS ?? 4) }, (_, i) => i + 1);

it.each(seeds)(
  'events add up through desyncs, reloads, hidden tabs and stalls (seed %i)',
  (seed) => {
    const random = createRandom(seed);
    const { host, join, run } = startPeers(scoring(), { seed, players: 3 });
    const link = () => ({ latency: random.int(0, 80), loss: 0.03, reliable: !random.int(0, 1) });
    // The second player's first page goes wrong at about the time of the first mishap.
    const players = [[join(link())], [join(link(), { game: scoring(random.int(90, 180)) })]];
    run(3000);
    for (let round = 0; round < 4; round++) {
      const pages = players[random.int(0, 1)]!;
      const page = pages.at(-1)!;
      const mishap = random.int(0, 2);
      if (mishap === 0) page.isFrozen = true;
      else if (mishap === 1) page.route.set({ partitioned: true });
      else page.loop.stop();
      run([500, 3000, 14_000][random.int(0, 2)]!);
      page.isFrozen = false;
      page.route.set({ partitioned: false });
      if (mishap === 2) pages.push(join(link(), { token: page.seats.values.at(-1)!.token }));
      run(4000);
    }
    host.match.dispose();
    run(2000);
    for (const pages of players) {
      expect(publicEvents(...pages)).toEqual(publicEvents(host));
      const seats = pages.flatMap(secrets).flatMap(({ event }) => event.audience);
      expect(new Set(seats)).toEqual(new Set([pages[0]!.seats.values[0]!.seat]));
    }
  },
);
