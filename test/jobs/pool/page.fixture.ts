import { firstValueFrom, type Observable } from 'rxjs';
import { createHeap, createTable } from 'tickstream/columns';
import { bodyColumns, createPool, type JobError, type PoolOptions } from 'tickstream/jobs';
import * as jobs from './web-jobs.fixture';

/** Not a multiple of a batch, or of the four rows that SIMD takes at a time. */
const ROWS = 1003;

const spawn = () =>
  new Worker(new URL('./web-worker.fixture.ts', import.meta.url), { type: 'module' });

/** A pool whose one worker is still starting. It ends with the page. */
const start = (options: Partial<PoolOptions> = {}) =>
  createPool(jobs, { spawn, size: 1, batchTimeout: 20_000, ...options });

/** The same, once the worker has answered. */
async function ready(options?: Partial<PoolOptions>) {
  const pool = start(options);
  return { pool, worker: await firstValueFrom(pool.run('whoAmI')) };
}

function bitsOf(column: Float32Array | Float64Array): string {
  return new Uint8Array(column.buffer, column.byteOffset, ROWS * column.BYTES_PER_ELEMENT).join();
}

function createCells() {
  const table = createTable(createHeap({ megabytes: 1 }), { capacity: ROWS, columns: jobs.schema });
  for (let row = 0; row < ROWS; row++) table.add({ value: row });
  const { value, byWorker } = table.columns;
  return {
    table,
    bits: () => bitsOf(value),
    rowsByWorker: () => byWorker.reduce((sum, each) => sum + each, 0),
  };
}

/** What `stir` makes of new cells in one plain call, with no pool. */
function serialBits(times = 1): string {
  const { table, bits } = createCells();
  const { count, columns } = table;
  for (let i = 0; i < times; i++) jobs.stir.work({ count, columns, next: columns }, 0, count, {});
  return bits();
}

function createBalls({ simd }: { simd: boolean }) {
  const heap = createHeap({ megabytes: 1, simd });
  const table = createTable(heap, { capacity: ROWS, pose: true, columns: bodyColumns });
  for (let row = 0; row < ROWS; row++) table.add({ y: row / 300, vx: row / 9, fx: 5, mass: 3 });
  const { x, y, vx, vy } = table.columns;
  return { table, hasSimd: heap.simd, bits: () => [x, y, vx, vy].map(bitsOf).join() };
}

function describeError(error: unknown) {
  const { name, message, stack, fault } = error as JobError;
  return { name, message, stack, fault };
}

const rig = {
  start,
  ready,
  createCells,
  serialBits,
  createBalls,
  first: firstValueFrom,
  spinUntilReached: jobs.spinUntilReached,
  createGate: () => new Int32Array(new SharedArrayBuffer(8)),
  /** No timer fires from now on, so that a slow machine cannot use up a grace period. */
  stopTimers: () => void Object.assign(window, { setTimeout: () => 0 }),
  failureOf: (job: Observable<unknown>) => firstValueFrom(job).then(() => undefined, describeError),
  thrownBy: (action: () => void) => {
    try {
      action();
      return undefined;
    } catch (error) {
      return describeError(error);
    }
  },
};

export type Rig = typeof rig;
Object.assign(window, { rig });
