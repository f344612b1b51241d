// The room under tickstream. It is played once with real clients, whose messages are recorded. The
// timed matches give those messages to a fresh room, so that no client's work or garbage is timed.
import { map, Subject, withLatestFrom } from 'rxjs';
import { createLoop } from 'tickstream';
import { host, predict } from 'tickstream/net';
import { defineSimulation, field, inputLayout } from 'tickstream/sim';
import { createNetwork } from 'tickstream/testing';
import { checkInWorker } from './room-worker.mjs';
import {
  createUnits,
  HZ,
  MARGIN,
  moveUnits,
  PLAYERS,
  PRECISION,
  RADIUS,
  Referee,
  SNAPSHOT_RATE,
  Tally,
  USUAL_LENGTH,
} from './room-world.mjs';

/**
 * @typedef {object} CheckedMatch
 * @property {Tally} checked - The match in which the referee checked every client's snapshots.
 * @property {number} unitsInView
 * @property {() => Tally} playAgain - Runs the server's side of the same match.
 */

const LATENCY_MS = 25;

const round = (value) => Math.round(value / PRECISION) * PRECISION;

const DECLARED = {
  replicate: {
    units: {
      owner: 'owner',
      position: ['x', 'y'],
      viewer: true,
      visibleTo: { within: RADIUS, margin: MARGIN },
      fields: { x: PRECISION, y: PRECISION, vx: 'never', vy: 'never' },
    },
  },
};

/** A `view`, as a game would write it. It has no memory, and so no margin. */
const BY_VIEW = {
  view({ units }, seat) {
    const own = units[seat];
    const near = units.filter(({ x, y }) => (x - own.x) ** 2 + (y - own.y) ** 2 <= RADIUS ** 2);
    return {
      units: near.map(({ id, owner, kind, x, y, heading, health }) => {
        return { id, owner, kind, x: round(x), y: round(y), heading, health };
      }),
    };
  },
};

const FORMS = { declared: DECLARED, view: BY_VIEW };

function defineGame(count, form) {
  return defineSimulation({
    id: 'room',
    version: 1,
    hz: HZ,
    seats: PLAYERS,
    input: inputLayout({ move: field.direction(), fire: field.pressed() }),
    create: () => ({ units: createUnits(count) }),
    step(state, _, { tick, isAuthority }) {
      if (isAuthority) moveUnits(state.units, tick);
      return state;
    },
    entities: ({ units }) =>
      units.map(({ id, owner, x, y }) => ({
        id,
        owner: owner < 0 ? undefined : owner,
        pose: { position: { x, y, z: 0 } },
      })),
    ...FORMS[form],
  });
}

/** A room that is driven from outside, and that times all that it does. */
class TimedRoom {
  tally = new Tally();
  #clock = new Subject();
  #loop = createLoop({ clock: this.#clock, hz: HZ });
  #room;
  #inboxes = [];
  #outbox = [];
  #now = 0;
  #tick = 0;
  #elapsedMs = 0;

  /** @param deliver - Gets each message that the room sends, outside the timing. */
  constructor(game, length, deliver) {
    this.length = length;
    this.deliver = deliver;
    this.#room = host(game, { loop: this.#loop, seed: 1, snapshotRate: SNAPSHOT_RATE });
    this.#loop.tick$.subscribe(() => this.#tick++);
    this.#loop.start();
  }

  /** An event is a frame, or a `link` that opens, or a `message` on a link. */
  handle({ now, link, message }) {
    const tickBefore = this.#tick;
    this.#now = now;
    const start = performance.now();
    if (link === undefined) this.#clock.next(now);
    else if (message) this.#inboxes[link].next(message);
    else this.#accept(link);
    this.#elapsedMs += performance.now() - start;

    const isTimed = this.#tick > this.length.joining;
    for (const [to, bytes] of this.#outbox.splice(0)) {
      if (isTimed) this.tally.addMessage(bytes);
      this.deliver?.(to, bytes);
    }
    if (this.#tick === tickBefore) return;
    if (isTimed) this.tally.ticks.push(this.#elapsedMs * 1e6);
    this.#elapsedMs = 0;
  }

  get isOver() {
    return this.#tick >= this.length.joining + this.length.timed;
  }

  dispose() {
    this.#room.dispose();
    this.#loop.dispose();
  }

  #accept(link) {
    this.#room.accept({
      message$: (this.#inboxes[link] = new Subject()),
      reliable: true,
      send: (bytes) => this.#outbox.push([link, bytes]),
      close() {},
      now: () => this.#now,
    });
  }
}

/** Plays the match with real clients, and returns all that came into the room. */
function record(game, length, referee) {
  const network = createNetwork();
  const events = [];
  const links = [];
  const room = new TimedRoom(game, length, (link, bytes) => links[link].send(bytes));
  const handle = (link, message) => {
    if (room.isOver) return;
    events.push({ now: network.now, link, message });
    room.handle(events.at(-1));
  };
  network.clock().subscribe(() => handle());

  const arrived = [];
  const loops = Array.from({ length: PLAYERS }, () => {
    const loop = createLoop({ clock: network.clock(), hz: HZ });
    const server = network.route({ latency: LATENCY_MS, reliable: true }).to((far) => {
      const link = links.push(far) - 1;
      handle(link);
      far.message$.subscribe((message) => handle(link, message));
    });
    const client = predict(game, { loop, server });
    const input$ = loop.tick$.pipe(map(() => game.input.neutral));
    input$.pipe(client.run).subscribe();
    client.snapshot$
      .pipe(withLatestFrom(client.seat$))
      .subscribe(([{ tick, state }, { seat }]) => arrived.push([seat, tick, state.units]));
    loop.start();
    return loop;
  });
  while (!room.isOver) {
    network.run(1000 / HZ);
    for (const snapshot of arrived.splice(0)) referee.check(...snapshot);
  }
  for (const each of [...loops, room]) each.dispose();
  return { events, checked: room.tally };
}

export function checkMatch(count, form, length) {
  const referee = new Referee('tickstream', count, length);
  const { events, checked } = record(defineGame(count, form), length, referee);
  return { events, checked, unitsInView: referee.conclude() };
}

/**
 * @param {keyof typeof FORMS} form
 * @returns {Promise<CheckedMatch>}
 */
export async function tickstreamMatch(count, form, length = USUAL_LENGTH) {
  const game = defineGame(count, form);
  const { events, checked, unitsInView } = await checkInWorker(
    import.meta.url,
    count,
    form,
    length,
  );
  return {
    checked,
    unitsInView,
    playAgain() {
      const room = new TimedRoom(game, length);
      for (const event of events) room.handle(event);
      room.dispose();
      return room.tally;
    },
  };
}
