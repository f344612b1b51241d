import { Worker } from 'node:worker_threads';
import { firstValueFrom, forkJoin } from 'rxjs';
import { createHeap, createTable, type HeapOptions } from 'tickstream/columns';
import { createPool, type Pool, type PoolOptions } from 'tickstream/jobs';
import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import { bundleScript } from '../support/bundle';
import { Scratch } from '../support/scratch';
import * as jobs from './jobs.fixture';

vi.setConfig({ testTimeout: 30_000 });

export const eventually = <T>(read: () => T) => expect.poll(read, { timeout: 20_000, interval: 5 });

/** Builds the workers' script for this file's tests. */
export function usePools() {
  const scratch = new Scratch().write({ 'package.json': '{ "type": "module" }' });
  const entry = new URL('worker.fixture.ts', import.meta.url);
  beforeAll(() => bundleScript(entry, scratch.dir));
  afterAll(() => scratch.remove());

  /** A pool that ends with the test. Its workers are still starting. */
  function start(options: Partial<PoolOptions> = {}) {
    const workers = { started: 0, alive: 0 };
    const spawn = () => {
      workers.started++;
      workers.alive++;
      const worker = new Worker(scratch.path('main.js'), { execArgv: [] });
      return worker.on('exit', () => workers.alive--);
    };
    const pool = createPool(jobs, { spawn, size: 1, batchTimeout: 20_000, ...options });
    onTestFinished(() => pool.dispose());
    return { pool, workers };
  }

  /** The same, once every worker has answered. */
  async function ready(options: Partial<PoolOptions> = {}) {
    const started = start(options);
    await meetWorkers(started.pool);
    return started;
  }
  return { start, ready, scratch };
}

export async function meetWorkers(pool: Pool<typeof jobs>) {
  const gates = Array.from({ length: pool.size }, createGate);
  const done = firstValueFrom(forkJoin(gates.map((gate) => pool.run('waitFor', gate.cells))));
  await eventually(() => gates.every((gate) => gate.isReached())).toBe(true);
  for (const gate of gates) gate.open();
  await done;
}

/** Lets a test and a job wait for each other. */
export function createGate() {
  const cells = new Int32Array(new SharedArrayBuffer(8));
  const isReached = () => !!Atomics.load(cells, 1);
  return {
    cells,
    isReached,
    /** Waits without letting this thread's event loop turn. */
    block() {
      const limit = performance.now() + 20_000;
      while (!isReached()) if (performance.now() > limit) throw new Error('no worker came');
    },
    open() {
      Atomics.store(cells, 0, 1);
      Atomics.notify(cells, 0);
    },
  };
}

/** A table whose values are its row numbers. */
export function createCells(count: number, options: HeapOptions = {}) {
  const heap = createHeap({ megabytes: 1, simd: false, ...options });
  const table = createTable(heap, { capacity: count + 1, columns: jobs.schema });
  for (let row = 0; row < count; row++) table.add({ value: row });
  const { columns } = table;
  const read = (name: keyof typeof columns = 'value') => [...columns[name].subarray(0, count)];
  return { heap, table, read, start: read() };
}
