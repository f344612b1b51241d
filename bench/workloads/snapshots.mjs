import { createHeap, createTable } from 'tickstream/columns';
import { hashData } from 'tickstream/math';
import { createRunner, field, inputLayout } from 'tickstream/sim';
import { randomIntegers } from './random.mjs';

/** How often a round saves, takes a checksum and loads. */
export const CYCLES = 3;

/** With the ten of a pose, they make 64 bytes a row. */
const COLUMNS = { vx: 'f32', vy: 'f32', vz: 'f32', health: 'i32', ammo: 'u32', team: 'u32' };

/** The same entities for every contender, as flat rows. */
function createRows(count) {
  const numbers = randomIntegers(count * 10, 2 ** 20);
  const next = (scale) => (numbers.pop() / 2 ** 19 - 1) * scale;
  return Array.from({ length: count }, (_, index) => {
    const [x, y, z, vx, vy, vz] = [500, 500, 500, 10, 10, 10].map(next);
    const turn = next(Math.PI);
    const size = 2 + next(1);
    const rotation = { qx: 0, qy: Math.sin(turn), qz: 0, qw: Math.cos(turn) };
    const floats = { x, y, z, ...rotation, sx: size, sy: size, sz: size, vx, vy, vz };
    for (const name in floats) floats[name] = Math.fround(floats[name]);
    return { ...floats, health: numbers.pop() % 100, ammo: numbers.pop() % 30, team: index % 4 };
  });
}

/** The entities that a round harms between saving and loading, from the first to the last. */
function victimsOf(count) {
  return Array.from({ length: CYCLES }, (_, i) => Math.floor((i * (count - 1)) / (CYCLES - 1)));
}

/** What a round gives when each checksum is the first one again, and each load undoes the harm. */
export function undone(count) {
  const rows = createRows(count);
  return victimsOf(count).map((row) => [true, rows[row].x, rows[row].health]);
}

export function tableSnapshots(count) {
  const heap = createHeap();
  const runner = createRunner({
    id: 'snapshots',
    version: 1,
    hz: 60,
    seats: 1,
    input: inputLayout({ fire: field.held() }),
    create() {
      const entities = createTable(heap, { capacity: count, pose: true, columns: COLUMNS });
      for (const row of createRows(count)) entities.add(row);
      return { entities };
    },
    step: (state) => state,
  });
  const { x, health } = runner.state.entities.columns;
  const victims = victimsOf(count);
  const first = runner.checksum();
  let snapshot;

  return () =>
    victims.map((row) => {
      snapshot = runner.save(snapshot);
      const checksum = runner.checksum();
      x[row] = health[row] = -1;
      runner.load(snapshot);
      return [checksum === first, x[row], health[row]];
    });
}

/** Its checksum is `hashData`, which takes less time than `JSON.stringify` alone would. */
export function clonedSnapshots(count) {
  let entities = createRows(count).map((row) => ({
    position: { x: row.x, y: row.y, z: row.z },
    rotation: { x: row.qx, y: row.qy, z: row.qz, w: row.qw },
    scale: { x: row.sx, y: row.sy, z: row.sz },
    velocity: { x: row.vx, y: row.vy, z: row.vz },
    health: row.health,
    ammo: row.ammo,
    team: row.team,
  }));
  const victims = victimsOf(count);
  const first = hashData(entities);

  return () =>
    victims.map((row) => {
      const snapshot = structuredClone(entities);
      const checksum = hashData(entities);
      entities[row].position.x = entities[row].health = -1;
      entities = structuredClone(snapshot);
      return [checksum === first, entities[row].position.x, entities[row].health];
    });
}
