// A game that has `replicate` together with pipelines, commands, revealed inputs, spectators and rays.
import { map, type Observable } from 'rxjs';
import type { Loop } from 'tickstream';
import { type Connector, predict } from 'tickstream/net';
import { delay, filter, map as mapRule, merge, tap, throttleTime } from 'tickstream/rules';
import { defineSimulation, field, inputLayout } from 'tickstream/sim';
import { expect } from 'vitest';
import { record } from '../../support/loops';

interface Thief {
  id: number;
  seat: number;
  at: { x: number; y: number };
  hits: string[];
  note?: string;
}

interface Guard {
  id: string;
  at: { x: number; y: number };
  orders?: string;
}

interface Heist {
  thieves: Thief[];
  guards: Guard[];
}

const input = inputLayout({
  sneak: field.held(),
  fire: field.pressed(),
  aim: field.int(0, 4095),
});

/** Seats 0 and 1 see each other and the patrol. Seat 2 is far from all of them. */
const THIEF_XS = [0, -3.333, 500];
const PATROL_X = 10;
/** The patrol walks up and down, and is far thinner than what it walks in a round trip. */
const PATROL_STEP = 0.125;
const PATROL_RADIUS = 0.05;
const PATROL_TURN_TICKS = 120;
const AIM_STEPS_PER_UNIT = 200;

const text = (data: unknown): string => String(data).slice(0, 40);
const thiefOf = ({ thieves }: Heist, seat: number) => thieves.find((each) => each.seat === seat)!;

export const heist = defineSimulation({
  id: 'heist',
  version: 1,
  hz: 60,
  seats: 3,
  input,
  settings: text,
  commands: { write: text },
  create: (_seed, orders): Heist => ({
    thieves: THIEF_XS.map((x, seat) => ({ id: seat, seat, at: { x, y: 0 }, hits: [] })),
    guards: [
      { id: 'patrol', at: { x: PATROL_X, y: 0 }, orders },
      { id: 'sentry-far-away', at: { x: 505, y: 0 }, orders },
    ],
  }),
  replicate: {
    thieves: {
      owner: 'seat',
      position: 'at',
      viewer: true,
      visibleTo: { within: 30 },
      fields: { at: 0.01, note: 'owner' },
    },
    guards: { position: 'at', visibleTo: { within: 30 }, fields: { at: 0.01, orders: 'never' } },
  },
  spectatorView: (state) => state,
  revealInput: ({ sneak }) => ({ sneak }),
  step(state, seats) {
    for (const { seat, at } of state.thieves) if (seats[seat]!.input.sneak) at.x -= 1 / 300;
    return state;
  },
  rules: (game) =>
    merge(
      game.tick$.pipe(
        tap(({ index }) => {
          const phase = (index % (2 * PATROL_TURN_TICKS)) - PATROL_TURN_TICKS;
          game.state.guards[0]!.at.y = Math.abs(phase) * PATROL_STEP;
        }),
      ),
      // These cells keep a secret throughout a test.
      game.command$('write').pipe(
        mapRule(({ data }) => `${data} ${game.state.guards[0]!.orders}`),
        delay(60_000, game.scheduler),
      ),
    ),
  seatRules: (game, seat) =>
    merge(
      game.command$('write', seat).pipe(
        mapRule(({ data }) => data),
        delay(100, game.scheduler),
        tap((note) => (thiefOf(game.state, seat).note = note)),
      ),
      game.input$(seat).pipe(
        filter(({ fire }) => fire),
        throttleTime(50, game.scheduler),
        tap(({ aim }) => {
          if (!game.isAuthority) return;
          const { at, hits } = thiefOf(game.state, seat);
          const origin = { x: at.x, y: aim / AIM_STEPS_PER_UNIT, z: 0 };
          const hit = game.raycast({ origin, direction: { x: 1, y: 0, z: 0 }, distance: 20, seat });
          hits.push(hit ? String(hit.entity.id) : 'nothing');
        }),
      ),
    ),
  entities: ({ thieves, guards }) => [
    ...thieves.map(({ id, seat, at }) => ({
      id,
      owner: seat,
      pose: { position: { ...at, z: 0 } },
    })),
    ...guards.map(({ id, at }) => ({
      id,
      pose: { position: { ...at, z: 0 } },
      shape: { radius: PATROL_RADIUS },
    })),
  ],
});

const ORDERS = 'orders-of-the-guards';
const NOTES = ['note-of-seat-0', 'note-of-seat-1', 'note-of-seat-2'];
const FAR_GUARD = 'sentry-far-away';
const HITS = 3;
const TICKS_PER_SHOT = 8;

export const HEIST_ROOM = { settings: ORDERS, spectators: 1 };

/** Joins as a player who sneaks, or as a spectator, and keeps every byte that arrives. */
export function joinHeist(loop: Loop, connector: Connector, spectate = false) {
  const received: Buffer[] = [];
  const server = connector.pipe(
    map((transport) => {
      const message$: Observable<Uint8Array> = transport.message$.pipe(
        map((bytes) => (received.push(Buffer.from(bytes)), bytes)),
      );
      return new Proxy(transport, {
        get(target, key) {
          const member: unknown = key === 'message$' ? message$ : Reflect.get(target, key);
          return typeof member === 'function' ? member.bind(target) : member;
        },
      });
    }),
  );
  const match = predict(heist, { loop, server, spectate, token: null });
  const snapshots = record(match.snapshot$);
  const drawn = record(match.entities$);
  let isShooting = false;
  const input$ = loop.tick$.pipe(
    map(({ index }) => {
      const patrol = drawn.values.at(-1)?.find(({ id }) => id === 'patrol');
      const fire = isShooting && index % TICKS_PER_SHOT === 0;
      const y = Math.max(0, patrol?.pose.position.y ?? 0);
      return { sneak: true, fire, aim: Math.round(y * AIM_STEPS_PER_UNIT) };
    }),
  );
  const predicted = record(input$.pipe(match.run));
  return {
    match,
    predicted,
    newest: () => snapshots.values.at(-1)?.state,
    /** Keeps firing at the patrol, where it is drawn. */
    shoot: () => void (isShooting = true),
    secrets: () =>
      [ORDERS, ...NOTES, FAR_GUARD].filter((each) => Buffer.concat(received).includes(each)),
  };
}

/**
 * Plays a short match, and checks what each client has learnt. Returns what seat 0's shots met.
 *
 * @param until - Lets the match run until the condition holds.
 */
export async function playHeist(
  join: (spectate: boolean) => ReturnType<typeof joinHeist>,
  until: (condition: () => boolean) => Promise<void>,
): Promise<string[]> {
  const players: ReturnType<typeof joinHeist>[] = [];
  for (const note of NOTES) {
    const player = join(false);
    players.push(player);
    await until(() => !!player.newest());
    player.match.send('write', note);
  }
  const spectator = join(true);
  spectator.match.follow(0);
  const shooter = players[0]!;
  await until(
    () =>
      !!spectator.newest() &&
      players.every((player, seat) => thiefOf(player.newest()!, seat).note === NOTES[seat]),
  );

  shooter.shoot();
  const shots = () => thiefOf(shooter.newest()!, 0).hits;
  await until(() => shots().filter((id) => id === 'patrol').length >= HITS);

  // With its input revealed, the neighbour sneaks on in the prediction, which is ahead of any snapshot.
  const neighbourIn = (state: Heist): number => thiefOf(state, 1).at.x;
  await until(() => {
    const newestX = neighbourIn(shooter.newest()!);
    return neighbourIn(shooter.predicted.values.at(-1)!.current) < newestX;
  });

  const seatsSeenBy = ({ newest }: typeof shooter) => newest()!.thieves.map(({ seat }) => seat);
  expect([...players, spectator].map(seatsSeenBy)).toEqual([[0, 1], [0, 1], [2], [0, 1]]);
  expect([...players, spectator].map(({ secrets }) => secrets())).toEqual([
    [NOTES[0]],
    [NOTES[1]],
    [NOTES[2], FAR_GUARD],
    [],
  ]);

  spectator.match.follow(2);
  await until(() => seatsSeenBy(spectator).join() === '2');
  expect(spectator.secrets()).toEqual([FAR_GUARD]);
  return shots();
}
