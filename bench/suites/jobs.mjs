import { Worker } from 'node:worker_threads';
import { Piscina } from 'piscina';
import { createHeap, createTable } from 'tickstream/columns';
import { createPool } from 'tickstream/jobs';
import { growth } from '../harness/growth.mjs';
import { race } from '../harness/race.mjs';
import { createBodies, plainBodies, simdBodies, STEPS } from '../workloads/bodies.mjs';
import * as jobs from '../workloads/jobs.mjs';
import { createMaps, ourPaths, pathfindingPaths, SEARCHES } from '../workloads/paths.mjs';

const BODIES = 1_000_000;
const ORBITS = 16_384;
const TRIPS = 500;

const workload = (file) => new URL(`../workloads/${file}`, import.meta.url);

/** Gives `use` a pool of one worker, which with the calling thread makes two. */
async function withPool(use) {
  const pool = createPool(jobs, { size: 1, spawn: () => new Worker(workload('jobs-worker.mjs')) });
  try {
    await new Promise((complete, error) => pool.run('default').subscribe({ complete, error }));
    return await use(pool);
  } finally {
    pool.dispose();
  }
}

function createOrbits(count) {
  const table = createTable(createHeap(), {
    capacity: count,
    columns: { seed: 'f64', end: 'f64' },
  });
  for (let row = 0; row < count; row++) table.add({ seed: (row + 1) / (count + 2) });
  return table;
}

const sum = (column) => column.reduce((total, value) => total + value, 0);

/** Returns where the orbits ended, and wipes that, so that a round which did nothing would show. */
const orbits = (pool, table, options) => () => {
  pool.schedule('orbit', table, 500, options).complete();
  const digest = sum(table.columns.end);
  table.columns.end.fill(0);
  return digest;
};

/** Races sides that move the same bodies. Putting them back and reading them are not timed. */
function raceBodies(start, sides) {
  let cost;
  const round =
    ({ columns, step }) =>
    () => {
      for (const [name, values] of Object.entries(start)) columns[name].set(values);
      const began = process.hrtime.bigint();
      for (let done = 0; done < STEPS; done++) step();
      cost = Number(process.hrtime.bigint() - began);
      return ['x', 'y', 'z', 'vy'].map((name) => (sum(columns[name]) / BODIES).toFixed(3));
    };
  const contenders = Object.entries(sides).map(([name, side]) => [name, round(side)]);
  const meter = async (run) => ({ result: run(), cost });
  return race(Object.fromEntries(contenders), { rounds: 21, operations: BODIES * STEPS, meter });
}

/** Races both of our searches and the peer's across one map. Each side times its own searches. */
function racePaths(map) {
  const sides = {
    jump: ourPaths(map, { search: 'jump' }),
    default: ourPaths(map),
    pathfinding: pathfindingPaths(map),
  };
  let cost;
  const round = (side) => () => {
    const timed = side();
    cost = timed.cost;
    return timed.result;
  };
  const contenders = Object.entries(sides).map(([name, side]) => [name, round(side)]);
  const meter = async (run) => ({ result: run(), cost });
  return race(Object.fromEntries(contenders), { rounds: 7, operations: SEARCHES, meter });
}

const orbitGrowth = (pool) =>
  growth({
    id: 'jobs.growth',
    size: ORBITS,
    items: 'rows',
    unit: 'ns a row',
    ours: (count) => orbits(pool, createOrbits(count)),
    expected(count) {
      const table = createOrbits(count);
      jobs.orbit.work(table, 0, count, 500);
      return sum(table.columns.end);
    },
  });

/** @type {import('../harness/suites.mjs').Benchmark[]} */
export default [
  {
    id: 'jobs.simdVsScalar',
    target: { atLeast: 6 },
    measure: () =>
      withPool(async (pool) => {
        const start = createBodies(BODIES);
        const sides = { tickstream: simdBodies(pool, start), 'by hand': plainBodies(start) };
        const costs = await raceBodies(start, sides);
        return { figure: costs['by hand'] / costs.tickstream, costs, unit: 'ns a body' };
      }),
  },
  {
    id: 'jobs.parallelSpeedup',
    target: { atLeast: 1.7 },
    measure: () =>
      withPool(async (pool) => {
        const table = createOrbits(ORBITS);
        const sides = { two: orbits(pool, table), one: orbits(pool, table, { inline: ORBITS }) };
        const costs = await race(sides, { rounds: 61, operations: ORBITS });
        return { figure: costs.one / costs.two, costs, unit: 'ns a row' };
      }),
  },
  {
    id: 'jobs.dispatchVsPiscina',
    target: { atLeast: 3 },
    measure: () =>
      withPool(async (pool) => {
        const table = createOrbits(1024);
        const filename = workload('jobs.mjs').href;
        const piscina = new Piscina({ filename, minThreads: 1, maxThreads: 1 });
        const trips = (trip) => async () => {
          let done = 0;
          for (; done < TRIPS; done++) await trip();
          return done;
        };
        const sides = {
          tickstream: trips(() => pool.schedule('nothing', table).complete()),
          piscina: trips(() => piscina.run()),
        };
        const costs = await race(sides, { rounds: 41, operations: TRIPS });
        await piscina.destroy();
        return { figure: costs.piscina / costs.tickstream, costs, unit: 'ns a round trip' };
      }),
  },
  {
    id: 'jobs.pathVsJumpPoint',
    target: { atLeast: 4 },
    async measure() {
      const costs = {};
      let figure = Infinity;
      for (const [name, map] of Object.entries(createMaps())) {
        const medians = await racePaths(map);
        figure = Math.min(figure, medians.pathfinding / medians.jump);
        for (const [side, cost] of Object.entries(medians)) costs[`${name}, ${side}`] = cost;
      }
      return { figure, costs, unit: 'ns a search' };
    },
  },
  {
    ...orbitGrowth(),
    measure: () => withPool((pool) => orbitGrowth(pool).measure()),
  },
];
