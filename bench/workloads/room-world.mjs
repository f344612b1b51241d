// The world that both sides of the `room` suite replicate, and the check of what their clients get.
import { randomIntegers } from './random.mjs';

export const HZ = 60;
export const PLAYERS = 64;
export const SNAPSHOT_RATE = 20;
export const CYCLE_TICKS = HZ / SNAPSHOT_RATE;
/** In ticks: a match is `timed` after its clients have settled in `joining`. */
export const USUAL_LENGTH = { joining: 60, timed: 60 };

export const WORLD_SIZE = 1000;
/** A unit comes into view within `RADIUS` of a player's own, and may stay for `MARGIN` more. */
export const RADIUS = 150;
export const MARGIN = 10;
/** Positions are sent in such steps, which fill 16 bits across the world. */
export const PRECISION = 1 / 64;

const HEADINGS = 256;
const TURN_INTERVAL_TICKS = 60;
const WOUND_INTERVAL_TICKS = 200;

/** The first units belong to the players. `vx` and `vy` stay on the server. */
export function createUnits(count) {
  const numbers = randomIntegers(count * 4, 2 ** 20);
  const next = (limit) => (numbers.pop() / 2 ** 20) * limit;
  return Array.from({ length: count }, (_, id) => {
    const owner = id < PLAYERS ? id : -1;
    const [x, y] = [next(WORLD_SIZE), next(WORLD_SIZE)];
    const unit = { id, owner, kind: id % 8, x, y, heading: 0, health: 100, vx: 0, vy: 0 };
    steer(unit, Math.floor(next(HEADINGS)));
    return unit;
  });
}

/** By its kind, a unit walks 6 to 27 units a second. */
function steer(unit, heading) {
  const speed = (6 + 3 * unit.kind) / HZ;
  unit.heading = heading % HEADINGS;
  unit.vx = speed * Math.cos((2 * Math.PI * heading) / HEADINGS);
  unit.vy = speed * Math.sin((2 * Math.PI * heading) / HEADINGS);
}

/** Every unit moves in every tick, turns once a second, and is wounded now and then. */
export function moveUnits(units, tick) {
  for (const unit of units) {
    const x = unit.x + unit.vx;
    const y = unit.y + unit.vy;
    if (x < 0 || x > WORLD_SIZE || y < 0 || y > WORLD_SIZE) {
      steer(unit, unit.heading + HEADINGS / 2);
      continue;
    }
    unit.x = x;
    unit.y = y;
    const age = tick + unit.id;
    if (age % TURN_INTERVAL_TICKS === 0) steer(unit, unit.heading + 224 + ((age * 37) % 67));
    if (age % WOUND_INTERVAL_TICKS === 0) unit.health = (unit.health + 93) % 101;
  }
}

/** Checks what clients decode against a run of the rules alone, by brute force. */
export class Referee {
  #ticks;
  #snapshots = 0;
  #unitsSeen = 0;

  constructor(name, count, { joining, timed }) {
    this.name = name;
    this.cycles = timed / CYCLE_TICKS;
    const units = createUnits(count);
    this.#ticks = Array.from({ length: joining + timed + 1 }, (_, tick) => {
      if (tick) moveUnits(units, tick);
      return tick > joining ? units.map((unit) => ({ ...unit })) : undefined;
    });
  }

  /** Throws unless a client has each unit within the radius, none past the margin, and no secret. */
  check(seat, tick, decoded) {
    const units = this.#ticks[tick];
    if (!units) return;
    const byId = new Map(decoded.map((unit) => [unit.id, unit]));
    for (const unit of units) {
      const distance = Math.sqrt((unit.x - units[seat].x) ** 2 + (unit.y - units[seat].y) ** 2);
      const seen = byId.get(unit.id);
      const isRight = seen
        ? distance <= RADIUS + MARGIN + 2 * PRECISION && isCopyOf(unit, seen)
        : distance >= RADIUS - 2 * PRECISION;
      if (isRight) continue;
      const [got, real] = [seen, unit].map((each) => JSON.stringify(each));
      this.#refuse(`in tick ${tick}, seat ${seat} has ${got} for ${real}, ${distance} away`);
    }
    this.#snapshots++;
    this.#unitsSeen += decoded.length;
  }

  /** Throws unless the clients got their snapshots. Returns how many units a view held on average. */
  conclude() {
    // The last snapshots may still be on their way.
    const due = PLAYERS * (this.cycles - 1);
    if (this.#snapshots < due) this.#refuse(`${this.#snapshots} snapshots came, of ${due}`);
    return this.#unitsSeen / this.#snapshots;
  }

  #refuse(problem) {
    throw new Error(`results differ: under ${this.name}, ${problem}`);
  }
}

function isCopyOf(unit, seen) {
  return (
    ['x', 'y'].every((axis) => Math.abs(seen[axis] - unit[axis]) <= PRECISION / 2) &&
    ['owner', 'kind', 'heading', 'health'].every((key) => seen[key] === unit[key]) &&
    !seen.vx &&
    !seen.vy
  );
}

/** What a server did in the timed ticks of one match. */
export class Tally {
  /** The nanoseconds that each tick took. */
  ticks = [];
  bytes = 0;
  /** A hash of all that was sent. Equal hashes show that a match sent what the referee checked. */
  digest = 0;

  addMessage(message) {
    this.bytes += message.length;
    let { digest } = this;
    for (let i = 0; i < message.length; i++) digest = (Math.imul(digest, 31) + message[i]) | 0;
    this.digest = digest;
  }
}
