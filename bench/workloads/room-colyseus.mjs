// The room under @colyseus/schema, encoded as Colyseus's own serializer does it. The rules run on
// plain objects, and the schema's setters are called only once for each snapshot.
import { Decoder, Encoder, schema, StateView, t } from '@colyseus/schema';
import { checkInWorker } from './room-worker.mjs';
import {
  createUnits,
  CYCLE_TICKS,
  MARGIN,
  moveUnits,
  PLAYERS,
  PRECISION,
  RADIUS,
  Referee,
  Tally,
  USUAL_LENGTH,
  WORLD_SIZE,
} from './room-world.mjs';

Encoder.BUFFER_SIZE = 1024 * 1024;

const coordinate = () => t.quantized({ min: 0, max: 0xffff * PRECISION, bits: 16 });
const Unit = schema(
  {
    owner: t.int8(),
    kind: t.uint8(),
    x: coordinate(),
    y: coordinate(),
    heading: t.uint8(),
    health: t.uint8(),
  },
  'Unit',
);
const World = schema({ units: t.map(Unit).view() }, 'World');

const REACH = RADIUS + MARGIN;
const CELL_SIZE = REACH / 2;
const COLUMNS = Math.floor(WORLD_SIZE / CELL_SIZE) + 1;
const cellOf = (value) => Math.min(Math.max(Math.floor(value / CELL_SIZE), 0), COLUMNS - 1);

/** The units, sorted by cell into typed arrays that are reused. */
class InterestGrid {
  starts = new Int32Array(COLUMNS * COLUMNS + 1);

  constructor(count) {
    [this.cells, this.ids] = [new Int32Array(count), new Int32Array(count)];
    [this.xs, this.ys] = [new Float64Array(count), new Float64Array(count)];
  }

  build(units) {
    const { starts, cells, ids, xs, ys } = this;
    starts.fill(0);
    for (const { id, x, y } of units) starts[(cells[id] = cellOf(y) * COLUMNS + cellOf(x))]++;
    for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
    for (const { id, x, y } of units) {
      const place = --starts[cells[id]];
      ids[place] = id;
      xs[place] = x;
      ys[place] = y;
    }
  }
}

/** One client's `StateView`, which is told only of the units that come and go. */
class Interest {
  view = new StateView();
  #members = [];

  constructor(count) {
    /** The latest tick in which each unit was in view, or 0 if it is not in view. */
    this.seenAt = new Int32Array(count);
  }

  update({ starts, ids, xs, ys }, { x, y }, copies, tick) {
    const { view, seenAt } = this;
    const members = this.#members;
    for (let row = cellOf(y - REACH); row <= cellOf(y + REACH); row++) {
      const end = starts[row * COLUMNS + cellOf(x + REACH) + 1];
      for (let place = starts[row * COLUMNS + cellOf(x - REACH)]; place < end; place++) {
        const squared = (xs[place] - x) * (xs[place] - x) + (ys[place] - y) * (ys[place] - y);
        if (squared > REACH * REACH) continue;
        const id = ids[place];
        if (!seenAt[id]) {
          if (squared > RADIUS * RADIUS) continue;
          view.add(copies[id]);
          members.push(id);
        }
        seenAt[id] = tick;
      }
    }
    let kept = 0;
    for (const id of members) {
      if (seenAt[id] === tick) {
        members[kept++] = id;
      } else {
        view.remove(copies[id]);
        seenAt[id] = 0;
      }
    }
    members.length = kept;
  }
}

/** @param receive - Gets each message, outside the timing. */
function play(count, receive) {
  const units = createUnits(count);
  const state = new World();
  const encoder = new Encoder(state);
  const copies = units.map(({ id, owner, kind, x, y, heading, health }) => {
    const copy = new Unit({ owner, kind, x, y, heading, health });
    state.units.set(String(id), copy);
    return copy;
  });
  const grid = new InterestGrid(count);
  const interests = Array.from({ length: PLAYERS }, () => new Interest(count));

  const encodeSnapshots = (tick) => {
    for (const { id, x, y, heading, health } of units) {
      const copy = copies[id];
      copy.x = x;
      copy.y = y;
      copy.heading = heading;
      copy.health = health;
    }
    grid.build(units);
    interests.forEach((interest, seat) => interest.update(grid, units[seat], copies, tick));
    const iterator = { offset: 0 };
    encoder.encode(iterator);
    const sharedOffset = iterator.offset;
    const messages = interests.map(({ view }) => encoder.encodeView(view, sharedOffset, iterator));
    encoder.discardChanges();
    return messages;
  };

  const { joining, timed } = USUAL_LENGTH;
  const tally = new Tally();
  for (let tick = 1; tick <= joining + timed; tick++) {
    const start = performance.now();
    moveUnits(units, tick);
    const messages = tick % CYCLE_TICKS ? [] : encodeSnapshots(tick);
    const elapsed = performance.now() - start;
    messages.forEach((message, seat) => receive?.(seat, tick, message));
    if (tick <= joining) continue;
    tally.ticks.push(elapsed * 1e6);
    for (const message of messages) tally.addMessage(message);
  }
  for (const { view } of interests) view.dispose();
  return tally;
}

export function checkMatch(count) {
  const referee = new Referee('@colyseus/schema', count, USUAL_LENGTH);
  const decoders = Array.from({ length: PLAYERS }, () => new Decoder(new World()));
  const checked = play(count, (seat, tick, message) => {
    decoders[seat].decode(message);
    const { units } = decoders[seat].state;
    const decoded = Array.from(units, ([key, unit]) => ({ id: Number(key), ...unit.toJSON() }));
    referee.check(seat, tick, decoded);
  });
  return { checked, unitsInView: referee.conclude() };
}

/** @returns {Promise<import('./room-tickstream.mjs').CheckedMatch>} */
export async function colyseusMatch(count) {
  return { ...(await checkInWorker(import.meta.url, count)), playAgain: () => play(count) };
}
