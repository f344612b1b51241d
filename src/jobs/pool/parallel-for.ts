import { canShareMemory } from '../../columns/memory';
import { columnBytes, type ColumnLocation, type ColumnTable } from '../../columns/table';
import { JobError, type RowJob } from '../definition';
import {
  type BackBuffers,
  BatchCounter,
  type BatchRequest,
  packParcel,
  type Parcel,
} from '../protocol';
import type { Executor } from './executor';
import { type ParallelRun, ScheduledJob } from './job-handle';
import { KnownTables } from './known-tables';
import { unpostableError } from './task';

const CALL = 'pool.schedule';
const MAX_OPEN_HANDLES = 1024;

/** A call of `pool.schedule`, checked and with its defaults filled in. */
export interface ScheduleRequest {
  readonly name: string;
  readonly job: RowJob;
  readonly table: ColumnTable;
  readonly args: unknown;
  readonly batch: number;
  readonly inline: number;
  readonly after: readonly ScheduledJob[];
}

/** Shares row jobs between this thread and a pool's workers. */
export class ParallelFor {
  /** This thread's totals so far. */
  readonly work = { busy: 0, jobs: 0, batches: 0 };
  readonly #executor: Executor;
  readonly #isInline: boolean;
  readonly #batchTimeout: number;
  readonly #open = new Set<ScheduledJob>();
  readonly #tables: KnownTables;
  #lastId = 0;
  #hasWarned = false;

  constructor(executor: Executor, options: { inline: boolean; batchTimeout: number }) {
    this.#executor = executor;
    this.#tables = new KnownTables(executor);
    this.#isInline = options.inline;
    this.#batchTimeout = options.batchTimeout;
  }

  schedule(call: ScheduleRequest): ScheduledJob {
    if (this.#open.size >= MAX_OPEN_HANDLES) {
      const text = `no room for "${call.name}", with ${MAX_OPEN_HANDLES} handles open. Complete each one`;
      throw new JobError('full', `${CALL}: ${text}`);
    }
    this.#warnUnlessIsolated();
    const run = this.#prepare(call, () => this.#open.delete(handle));
    const handle = new ScheduledJob(run, call.after);
    this.#open.add(handle);
    handle.start();
    return handle;
  }

  /** Joins the open handles. */
  dispose(): void {
    for (const handle of this.#open) handle.join();
    this.#tables.dispose();
  }

  #prepare(
    { name, job, table, args, batch, inline }: ScheduleRequest,
    ended: () => void,
  ): ParallelRun {
    const { count } = table;
    const { id: tableId, place, view } = this.#tables.get(table);
    const { backBuffers, release } = allocateBackBuffers(table, job.buffered);
    const unlock = table.lend();
    const isShared = table.heap.shared && count > inline;
    const batches = BatchCounter.create(count, batch, isShared);
    const batchTimeout = this.#batchTimeout;
    const id = this.#nextId();

    const postBatches = (earlier: readonly BatchCounter[]): void => {
      const request: BatchRequest = {
        type: 'rows',
        id,
        name,
        args: this.pack(args).value,
        table: tableId,
        backBuffers,
        batches: batches.buffer,
        after: earlier.map(({ buffer }) => buffer),
        batchTimeout,
      };
      try {
        for (const worker of this.#executor.workers) worker.postBatches(request, place);
      } catch (error) {
        throw unpostableError(CALL, name, error);
      }
    };

    return {
      name,
      batches,
      batchTimeout,
      isBuffered: job.buffered.length > 0,
      postBatches: isShared && !this.#isInline ? postBatches : undefined,
      work: (onError) => {
        if (batches.allClaimed) return;
        const start = performance.now();
        let ownArgs = args;
        try {
          // An inline pool does the workers' part, so it works on the copy that they would get.
          if (isShared && this.#isInline) ownArgs = structuredClone(this.pack(args).value);
        } catch (error) {
          return onError(unpostableError(CALL, name, error));
        }
        this.work.batches += batches.work(view.runner(job, count, backBuffers, ownArgs), onError);
        this.work.busy += performance.now() - start;
      },
      end: (how) => {
        ended();
        if (how === 'done') view.commit(backBuffers, count);
        unlock(how === 'stuck' ? 'tainted' : 'clean');
        if (how !== 'stuck') return release();
        for (const worker of this.#executor.workers) {
          if (worker.isOnRequest(id)) worker.abandon(`hung in a batch of "${name}"`);
        }
      },
    };
  }

  /** Packs a job's arguments, and notes the shared heaps that workers will see through them. */
  pack(args: unknown, transfer: readonly object[] = []): Parcel {
    return packParcel(args, transfer, (heap) => this.#tables.addHeap(heap));
  }

  /** Returns a request's id. Ids fit a positive 32-bit integer, since 0 means "no request". */
  #nextId(): number {
    return (this.#lastId = (this.#lastId % (2 ** 31 - 1)) + 1);
  }

  #warnUnlessIsolated(): void {
    if (this.#hasWarned || this.#isInline || canShareMemory()) return;
    this.#hasWarned = true;
    console.warn(
      `${CALL}: row jobs run on one thread, since this page is not cross-origin isolated. ` +
        'Serve it with the headers "Cross-Origin-Opener-Policy: same-origin" and ' +
        '"Cross-Origin-Embedder-Policy: require-corp"',
    );
  }
}

/** Allocates a second copy of the named columns in the table's heap. */
function allocateBackBuffers(
  { heap, layout }: ColumnTable,
  names: readonly string[],
): { readonly backBuffers: BackBuffers; release(this: void): void } {
  if (!names.length) return { backBuffers: {}, release() {} };
  const typeOf = (name: string): ColumnLocation['type'] => layout.columns[name]!.type;
  const bytesOf = (name: string): number => columnBytes(typeOf(name), layout.rows);

  const block = heap.allocate(
    CALL,
    names.reduce((sum, name) => sum + bytesOf(name), 0),
  );
  const backBuffers: Record<string, ColumnLocation> = {};
  let { offset } = block;
  for (const name of names) {
    backBuffers[name] = { type: typeOf(name), offset };
    offset += bytesOf(name);
  }
  return { backBuffers, release: () => block.release() };
}
