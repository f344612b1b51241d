import { createHeap, createTable } from 'tickstream/columns';
import { createRunner, field, inputLayout } from 'tickstream/sim';

/** How many ticks a round runs. Each is saved and loaded. */
export const CYCLES = 50;

/** With the ten of a pose, they make 64 bytes a row. */
const COLUMNS = { vx: 'f32', vy: 'f32', vz: 'f32', health: 'i32', ammo: 'u32', team: 'u32' };

/** A table that is a tenth full. Each tick removes a row, and adds another. */
function startGame(count) {
  return createRunner({
    id: 'table',
    version: 1,
    hz: 60,
    seats: 1,
    input: inputLayout({ fire: field.held() }),
    create() {
      const table = createTable(createHeap(), {
        capacity: 10 * count,
        pose: true,
        columns: COLUMNS,
      });
      for (let row = 0; row < count; row++) table.add({ x: row, health: 100 });
      return table;
    },
    step(table, _, { tick }) {
      table.remove(table.idAt((tick * 7919) % count));
      table.add({ x: tick, health: 100 });
      return table;
    },
  });
}

/**
 * Runs ticks, and times only `save` and `load`. A row is harmed between those two, so the result
 * counts the loads that undid the harm.
 */
function cycles(runner, save, load) {
  const { health } = runner.state.columns;
  return () => {
    let [cost, result] = [0n, 0];
    for (let cycle = 0; cycle < CYCLES; cycle++) {
      runner.step();
      const start = process.hrtime.bigint();
      save();
      health[cycle] = -1;
      load();
      cost += process.hrtime.bigint() - start;
      if (health[cycle] === 100) result++;
    }
    return { cost: Number(cost), result };
  };
}

export function tableSaves(count) {
  const runner = startGame(count);
  let snapshot;
  return cycles(
    runner,
    () => (snapshot = runner.save(snapshot)),
    () => runner.load(snapshot),
  );
}

/** The least that a save and a load can do: copy each column's live rows out, and back. */
export function rowCopies(count) {
  const runner = startGame(count);
  const { columns } = runner.state;
  const names = ['x', 'y', 'z', 'qx', 'qy', 'qz', 'qw', 'sx', 'sy', 'sz', ...Object.keys(COLUMNS)];
  const live = names.map((name) => columns[name].subarray(0, count));
  const copies = live.map((column) => column.slice());
  return cycles(
    runner,
    () => live.forEach((column, i) => copies[i].set(column)),
    () => live.forEach((column, i) => column.set(copies[i])),
  );
}
