import { createLoop } from 'tickstream';
import { createHeap, createTable } from 'tickstream/columns';
import { createRandom } from 'tickstream/math';
import { host, predict } from 'tickstream/net';
import { defineSimulation, field, inputLayout, type Simulation } from 'tickstream/sim';
import { type Conditions, createNetwork } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';

const SEATS = 64;
const UNITS = 2000;
const HZ = 20;
const TICKS = 20;
const WITHIN = 70;
const MARGIN = 8;
const PRECISION = 1 / 16;

// Each unit has three marks: a badge for all who see it, a stash for its owner, and a plan for
// nobody. A mark is a double whose bytes spell out its kind and its unit, so it can be found in a
// message without decoding that.
const MARKS = ['badge', 'stash', 'plan'] as const;
const MARK_PREFIX = 0x41_5a_c3_d7;

function markOf(kind: (typeof MARKS)[number], unit: number): number {
  const view = new DataView(new ArrayBuffer(8));
  view.setUint32(0, MARK_PREFIX);
  view.setUint16(4, unit);
  view.setUint16(6, 2 * MARKS.indexOf(kind) + 1);
  return view.getFloat64(0);
}

/** The marks in a message, in either byte order. */
function marksIn(message: Uint8Array): number[] {
  const view = new DataView(message.buffer, message.byteOffset, message.length);
  const marks: number[] = [];
  for (let at = 0; at + 8 <= message.length; at++) {
    if (view.getUint32(at) === MARK_PREFIX) marks.push(view.getFloat64(at));
    if (view.getUint32(at + 4, true) === MARK_PREFIX) marks.push(view.getFloat64(at, true));
  }
  return marks;
}

const random = createRandom(1);
const between = (min: number, max: number): number => min + random.float() * (max - min);
const COURSES = Array.from({ length: UNITS }, () => ({
  x: between(0, 1000),
  y: between(0, 1000),
  vx: between(-2, 2),
  vy: between(-2, 2),
}));
/** Where each unit is in each tick. Every tenth unit, players' among them, teleports once. */
const PLACES = Array.from({ length: TICKS + 1 }, (_, tick) =>
  COURSES.map(({ x, y, vx, vy }, id) => {
    const hasJumped = id % 10 === 3 && tick > 8 + (id % 7);
    return { x: (hasJumped ? 1000 - x : x) + vx * tick, y: y + vy * tick };
  }),
);
const UNIT_FIELDS = COURSES.map((_, id) => ({
  id,
  owner: id < SEATS ? id : -1,
  badge: markOf('badge', id),
  stash: markOf('stash', id),
  plan: markOf('plan', id),
}));

type Unit = Record<'id' | 'owner' | 'x' | 'y' | (typeof MARKS)[number], number>;

const createUnits = (): Unit[] => UNIT_FIELDS.map((unit, id) => ({ ...unit, ...PLACES[0]![id]! }));

const common = {
  id: 'big-room',
  version: 1,
  hz: HZ,
  seats: SEATS,
  input: inputLayout({ fire: field.pressed() }),
};
const units = {
  owner: 'owner',
  position: ['x', 'y'],
  viewer: true,
  visibleTo: { within: WITHIN, margin: MARGIN },
  fields: { x: PRECISION, y: PRECISION, stash: 'owner', plan: 'never' },
} as const;

const listGame = defineSimulation({
  ...common,
  create: () => ({ units: createUnits() }),
  step(state, _, { tick, isAuthority }) {
    if (isAuthority) for (const unit of state.units) Object.assign(unit, PLACES[tick]![unit.id]);
    return state;
  },
  replicate: { units },
});

const heap = createHeap({ megabytes: 64, simd: false });
const COLUMNS = {
  id: 'i16',
  owner: 'i8',
  x: 'f64',
  y: 'f64',
  badge: 'f64',
  stash: 'f64',
  plan: 'f64',
} as const;
const tableGame = defineSimulation({
  ...common,
  create() {
    const table = createTable(heap, { capacity: UNITS, columns: COLUMNS });
    for (const unit of createUnits()) table.add(unit);
    return { units: table };
  },
  step(state, _, { tick, isAuthority }) {
    const { x, y } = state.units.columns;
    if (isAuthority) PLACES[tick]!.forEach((place, row) => ([x[row], y[row]] = [place.x, place.y]));
    return state;
  },
  replicate: { units },
});

interface Player {
  seat: number;
  readonly snapshots: { readonly tick: number; readonly units: readonly Partial<Unit>[] }[];
  /** The marks in all that the room has sent to this player, whether or not it arrived. */
  readonly marks: Set<number>;
}

function play<State>(
  game: Simulation<State, { readonly fire: boolean }>,
  unitsOf: (state: State) => readonly Partial<Unit>[],
  conditions: Conditions,
): Player[] {
  const network = createNetwork({ seed: 1 });
  const [serverLoop, loop] = [0, 1].map(() => createLoop({ clock: network.clock(HZ), hz: HZ }));
  const room = host(game, { loop: serverLoop!, seed: 1, snapshotRate: HZ / 2 });
  const players = Array.from({ length: SEATS }, () => {
    const player: Player = { seat: -1, snapshots: [], marks: new Set() };
    const server = network.route(conditions).to((far) =>
      room.accept({
        message$: far.message$,
        reliable: far.reliable,
        now: () => network.now,
        close: () => far.close(),
        send(message) {
          for (const mark of marksIn(message)) player.marks.add(mark);
          far.send(message);
        },
      }),
    );
    const client = predict(game, { loop: loop!, server, token: null });
    client.seat$.subscribe(({ seat }) => (player.seat = seat));
    client.snapshot$.subscribe(({ tick, state }) =>
      player.snapshots.push({ tick, units: unitsOf(state) }),
    );
    return player;
  });
  serverLoop!.start();
  loop!.start();
  network.run((TICKS * 1000) / HZ);
  loop!.dispose();
  serverLoop!.dispose();
  return players;
}

function distanceOf(id: number, seat: number, tick: number): number {
  const unit = PLACES[tick]![id]!;
  const eye = PLACES[tick]![seat]!;
  return Math.sqrt((unit.x - eye.x) ** 2 + (unit.y - eye.y) ** 2);
}

/** The first tick in which a unit is within sight of a seat, by brute force. */
function firstSightOf(id: number, seat: number): number {
  for (let tick = 0; tick <= TICKS; tick++) if (distanceOf(id, seat, tick) <= WITHIN) return tick;
  return Infinity;
}

/** For each seat, the units that it ever has within sight, with the first tick in which it does. */
const SIGHTINGS = Array.from({ length: SEATS }, (_, seat) =>
  UNIT_FIELDS.map(({ id, badge }) => ({ id, badge, since: firstSightOf(id, seat) })).filter(
    ({ since }) => since <= TICKS,
  ),
);

/** A unit as a seat should get it. `hidden` stands in for each field that is not sent. */
function copyOf(id: number, seat: number, tick: number, hidden: 0 | undefined): Partial<Unit> {
  const { x, y } = PLACES[tick]![id]!;
  const unit = { ...UNIT_FIELDS[id]!, plan: hidden };
  const round = (value: number): number => Math.round(value / PRECISION) * PRECISION + 0;
  return id === seat ? { ...unit, x, y } : { ...unit, x: round(x), y: round(y), stash: hidden };
}

const spell = (unit: Partial<Unit>): string =>
  [unit.id, unit.owner, unit.x, unit.y, unit.badge, unit.stash, unit.plan].join();

/** Checks a player's snapshots and bytes, and returns how often the margin kept a unit in sight. */
function checkPlayer({ seat, snapshots, marks }: Player, hidden: 0 | undefined): number {
  const sightings = SIGHTINGS[seat]!;
  let kept = 0;
  let before = { tick: 0, ids: new Set<number | undefined>() };
  for (const { tick, units: got } of snapshots) {
    const ids = new Set(got.map(({ id }) => id));
    const expected = sightings.filter(({ id, since }) => {
      const distance = distanceOf(id, seat, tick);
      if (distance <= WITHIN || distance > WITHIN + MARGIN) return distance <= WITHIN;
      if (since > tick) return false;
      // After a lost snapshot, a unit in the margin may have come or gone unseen.
      if (tick - before.tick !== 2) return ids.has(id);
      if (before.ids.has(id) && distanceOf(id, seat, tick - 1) <= WITHIN + MARGIN) {
        kept++;
        return true;
      }
      return ids.has(id) && (before.ids.has(id) || distanceOf(id, seat, tick - 1) <= WITHIN);
    });
    expect(got.map(spell).join('\n'), `seat ${seat}, tick ${tick}`).toBe(
      expected.map(({ id }) => spell(copyOf(id, seat, tick, hidden))).join('\n'),
    );
    before = { tick, ids };
  }

  const allowed = new Set([UNIT_FIELDS[seat]!.stash, ...sightings.map(({ badge }) => badge)]);
  expect([...marks].filter((mark) => !allowed.has(mark))).toEqual([]);
  // The search does find marks, so a leak would have shown.
  expect(marks.has(UNIT_FIELDS[seat]!.stash)).toBe(true);
  expect(marks.size).toBeGreaterThan(before.ids.size * 0.9);
  return kept;
}

function checkRoom(players: readonly Player[], hidden: 0 | undefined): void {
  expect(players.map(({ seat }) => seat).sort((a, b) => a - b)).toEqual([...Array(SEATS).keys()]);
  expect(Math.min(...players.map(({ snapshots }) => snapshots.length))).toBeGreaterThan(3);
  const kept = players.reduce((sum, player) => sum + checkPlayer(player, hidden), 0);
  expect(kept).toBeGreaterThan(100);
}

describe.each<[string, Conditions]>([
  ['a reliable link', { latency: 20, reliable: true }],
  [
    'a link that loses, doubles and reorders',
    { latency: 20, loss: 0.03, duplication: 0.05, reordering: 0.1 },
  ],
])('64 clients in a room of 2,000 entities, on %s,', (_, conditions) => {
  it('each get the right items of a list, and nothing else', () => {
    checkRoom(
      play(listGame, (state) => state.units, conditions),
      undefined,
    );
  });

  it('each get the right rows of a table, and nothing else', () => {
    const rowsOf = ({ units: { count, columns } }: ReturnType<typeof tableGame.create>) =>
      Array.from({ length: count }, (_, row) =>
        Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, column[row]])),
      );
    checkRoom(play(tableGame, rowsOf, conditions), 0);
  });
});
