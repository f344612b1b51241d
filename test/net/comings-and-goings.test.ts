import { filter, map, NEVER, type Observable, Subject, tap } from 'rxjs';
import { createLoop, type Loop } from 'tickstream';
import { createRandom, type Random } from 'tickstream/math';
import {
  type Connector,
  host,
  predict,
  rollback,
  type SeatClaim,
  type Transport,
} from 'tickstream/net';
import type { Driver, EventReport } from 'tickstream/sim';
import { type Conditions, createNetwork } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { record } from '../support/loops';
import { watchSends } from './room-rig';
import { vault, type VaultEvent } from './vault';

/** `RUNS=1000 npm test -- test/net/comings` is the full check. */
const seeds = Array.from({ length: Number(process.env.RUNS ?? 12) }, (_, i) => i + 1);
const RECONNECT_WINDOW = 4000;

type Report = EventReport<VaultEvent>;
type Match = Driver<unknown, { fire: boolean }, VaultEvent, unknown, unknown> & {
  seat$: Observable<SeatClaim>;
};

/** What differs between the drivers. */
interface Table {
  /** The authority's events, which are the match's true history. */
  readonly event$: Observable<Report>;
  accept(transport: Transport): void;
  join(loop: Loop, connector: Connector, token: string | null): Match;
  end(): void;
}

function openRoom(loop: Loop, seed: number): Table {
  const room = host(vault, { loop, seed, timeout: 2000, reconnectWindow: RECONNECT_WINDOW });
  return {
    event$: room.event$,
    accept: (transport) => room.accept(transport),
    join: (own, server, token) => predict(vault, { loop: own, server, token, timeout: 2000 }),
    end: () => room.dispose('time'),
  };
}

function openPeerMatch(loop: Loop, seed: number): Table {
  const guest$ = new Subject<Transport>();
  const settings = { seed, players: 1, reconnectWindow: RECONNECT_WINDOW, token: null };
  const match = rollback(vault, { loop, peers: { guest$ }, ...settings });
  NEVER.pipe(match.run).subscribe();
  return {
    event$: match.event$,
    accept: (transport) => guest$.next(transport),
    join: (own, connector, token) =>
      rollback(vault, { loop: own, peers: { host: connector }, token }),
    end: () => match.dispose(),
  };
}

/** One player's time in one seat, over any number of pages. */
interface Stay {
  readonly seat: number;
  readonly secret: string;
  readonly confirmed: Report[];
}

function anyLink(random: Random): Conditions {
  const shared = { latency: random.int(5, 100), jitter: random.int(0, 20) };
  const bandwidth = random.int(0, 3) ? Infinity : random.int(6000, 30_000);
  if (random.int(0, 1))
    return { ...shared, bandwidth, reliable: true, loss: random.int(0, 3) / 100 };
  return {
    ...shared,
    bandwidth,
    loss: random.int(0, 15) / 100,
    duplication: 0.05,
    reordering: 0.05,
  };
}

function playMatch(seed: number, open: typeof openRoom) {
  const random = createRandom(seed);
  const network = createNetwork({ seed });
  const authority = createLoop({ clock: network.clock(), hz: vault.hz });
  const table = open(authority, seed);
  const truth = record(table.event$.pipe(filter(({ status }) => status === 'confirmed')));
  authority.start();

  function createPlayer() {
    const route = network.route(anyLink(random));
    const fps = [30, 60, 144][random.int(0, 2)]!;
    const player = {
      route,
      stays: [] as Stay[],
      token: null as string | null,
      isHidden: false,
      hasLeft: false,
      /** The holders whose secrets have crossed this player's link. */
      secretsSent: new Set<number>(),
      page: undefined as unknown as ReturnType<typeof openPage>,
      reload() {
        player.page.loop.stop();
        route.cut();
        player.page = openPage();
      },
    };
    const noteSecrets = (bytes: Uint8Array) => {
      const text = Buffer.from(bytes).toString('latin1');
      for (const [, holder] of text.matchAll(/<secret (\d+)>/g)) player.secretsSent.add(+holder!);
    };
    const connector = route.to((far) => table.accept(watchSends(far, noteSecrets)));

    function openPage() {
      const clock = network.clock(fps).pipe(filter(() => !player.isHidden));
      const loop = createLoop({ clock, hz: vault.hz });
      const match = table.join(loop, connector, player.token);
      const predicted = new Set<string>();
      record(
        match.seat$.pipe(
          tap(({ seat, token }) => {
            const [secret] = (player.token = token).split('.');
            if (player.stays.at(-1)?.secret === secret) return;
            player.stays.push({ seat, secret: secret!, confirmed: [] });
          }),
        ),
      );
      const reports = record(
        match.event$.pipe(
          tap((report) => {
            const name = `${report.event.type} ${report.event.key}`;
            if (report.wasConfirmed) {
              // A guest that has run ahead of a host that leaves takes its newest events back.
              return expect(player.stays.at(-1)!.confirmed.pop()!.event).toEqual(report.event);
            }
            // Each event is predicted once, and then settled once.
            expect(predicted.delete(name), name).toBe(report.status !== 'predicted');
            if (report.status === 'predicted') predicted.add(name);
            if (report.status === 'confirmed') player.stays.at(-1)!.confirmed.push(report);
          }),
        ),
      );
      const input$ = loop.tick$.pipe(map(({ index }) => ({ fire: index % 37 === 0 })));
      record(input$.pipe(match.run));
      loop.start();
      return { loop, match, reports, predicted };
    }
    player.page = openPage();
    return player;
  }

  const players = [createPlayer(), createPlayer()];
  const anyPlayer = () => {
    const present = players.filter(({ hasLeft }) => !hasLeft);
    return present[random.int(0, Math.max(present.length - 1, 0))];
  };
  const leave = (player: (typeof players)[number]) => {
    player.hasLeft = true;
    player.page.match.dispose();
  };
  const moves = [
    () => players.push(createPlayer()),
    leave,
    // A newcomer arrives at about the moment at which a seat is given up.
    (player) => (players.push(createPlayer()), network.run(random.int(0, 300)), leave(player)),
    (player) => player.reload(),
    (player) => (player.isHidden = !player.isHidden),
    (player) => player.route.cut(),
    (player) => player.route.set({ partitioned: true }),
    (player) => player.route.set({ partitioned: false }),
    () => (authority.stop(), network.run(random.int(100, 800)), authority.start()),
  ] satisfies ((player: (typeof players)[number]) => unknown)[];

  for (let move = 0; move < 14; move++) {
    network.run(random.int(0, 5) ? random.int(0, 700) : random.int(2000, 7000));
    const player = anyPlayer();
    if (player) moves[random.int(0, moves.length - 1)]!(player);
    else players.push(createPlayer());
  }
  network.run(random.int(0, 1500));
  table.end();
  network.run(random.int(0, 300));
  for (const player of players) {
    player.isHidden = false;
    player.route.set({ partitioned: false });
  }
  network.run(15_000);
  return { players, truth: truth.values };
}

const describeEvent = ({ tick, event }: Report) => `${tick} ${event.type} ${event.key}`;

/** The events that a holder was meant to be told: from their joining up to their leaving. */
function historyOf(truth: Report[], holder: number, seat: number) {
  const tickOf = (type: string) =>
    truth.find(({ event }) => event.type === type && event.holder === holder)?.tick ?? Infinity;
  const [from, to] = [tickOf('dealt'), tickOf('payout')];
  const events = truth.filter(
    ({ tick, event }) => tick >= from && tick < to && (event.audience?.includes(seat) ?? true),
  );
  return { events: events.map(describeEvent), hasLeft: to < Infinity };
}

describe('joins, leaves, reloads, hidden tabs and stalls, on both kinds of link', () => {
  it.each(seeds)('in a room, leak no secret and tell every event once (seed %i)', (seed) => {
    const { players, truth } = playMatch(seed, openRoom);
    const claimed = new Map<number, unknown>();
    for (const { stays, page, hasLeft } of players) {
      const error = page.reports.error as { name: string; fault: string } | undefined;
      if (!hasLeft) {
        expect(error).toMatchObject({ name: 'NetError' });
        expect([...page.predicted]).toEqual([]);
      } else if (error) expect(error.name).toBe('NetError');

      for (const stay of stays.filter(({ confirmed }) => confirmed.length)) {
        const holders = new Set(stay.confirmed.flatMap(({ event }) => event.holder ?? []));
        expect(holders.size).toBe(1);
        const [holder] = holders;
        expect(claimed.has(holder!)).toBe(false);
        claimed.set(holder!, stays);

        const told = stay.confirmed.map(describeEvent);
        const history = historyOf(truth, holder!, stay.seat);
        const heardTheEnd = stay === stays.at(-1) && error?.fault === 'closed' && !history.hasLeft;
        expect(told).toEqual(heardTheEnd ? history.events : history.events.slice(0, told.length));
      }
    }
    for (const { stays, secretsSent } of players) {
      // A page that closes may have been sent its own secret, and never have told of it.
      for (const holder of secretsSent) expect(claimed.get(holder) ?? stays).toBe(stays);
      expect(secretsSent.size).toBeLessThanOrEqual(stays.length);
    }
  });

  // Every peer holds the whole state, so only events can be kept from one. A guest that sits out
  // leaves and joins again in the game's eyes, and so may be several holders.
  // In seed 222 a guest outruns the host's end, and in 931 one reloads before its first input.
  // In 805 and 937 a guest whose seat has lapsed takes another, and is told what it missed in the first.
  it.each([...seeds, 222, 805, 931, 937])(
    'among peers, leak no event and tell each once (seed %i)',
    (seed) => {
      const { players, truth } = playMatch(seed, openPeerMatch);
      const publicOf = (reports: Report[]) =>
        reports.filter(({ event }) => !event.audience).map(describeEvent);
      const history = publicOf(truth);
      const claimed = new Map<number, Stay[]>();
      for (const { stays, page, hasLeft } of players) {
        const error = page.reports.error as { name: string } | undefined;
        if (error || !hasLeft) expect([error?.name, [...page.predicted]]).toEqual(['NetError', []]);

        const told = publicOf(stays.flatMap(({ confirmed }) => confirmed));
        expect(told).toEqual(history.slice(0, told.length));

        const secrets = stays
          .flatMap(({ confirmed }) => confirmed)
          .filter(({ event }) => event.audience);
        expect(new Set(secrets.map(describeEvent)).size).toBe(secrets.length);
        for (const { event } of secrets) {
          // A holder's first event is their joining, so one that starts later is somebody else's.
          if (event.type === 'dealt') expect(claimed.has(event.holder!)).toBe(false);
          else expect(claimed.get(event.holder!)).toBe(stays);
          claimed.set(event.holder!, stays);
        }
      }
    },
  );
});
