import { canShareMemory } from '../../columns/memory';
import type { ColumnTable } from '../../columns/table';
import { JobError, type RowJob } from '../definition';
import { Batches, packParcel, type Parcel, type Ticket } from '../protocol';
import { takeBackBuffers } from './back-buffers';
import { type Assignment, HandleNode } from './handle';
import { KnownTables } from './known-tables';
import { type Executor, unpostable } from './task';

const CALL = 'pool.schedule';
const MAX_OPEN = 1024;

/** A call of `schedule`, checked and with its defaults filled in. */
export interface Order {
  readonly name: string;
  readonly job: RowJob;
  readonly table: ColumnTable;
  readonly args: unknown;
  readonly batch: number;
  readonly inline: number;
  readonly after: readonly HandleNode[];
}

/** Shares row jobs between this thread and a crew. */
export class ParallelFor {
  /** What this thread has done so far. */
  readonly work = { busy: 0, jobs: 0, batches: 0 };
  readonly #crew: Executor;
  readonly #isInline: boolean;
  readonly #batchTimeout: number;
  readonly #open = new Set<HandleNode>();
  readonly #tables: KnownTables;
  #lastId = 0;
  #hasWarned = false;

  constructor(crew: Executor, options: { inline: boolean; batchTimeout: number }) {
    this.#crew = crew;
    this.#tables = new KnownTables(crew);
    this.#isInline = options.inline;
    this.#batchTimeout = options.batchTimeout;
  }

  schedule(order: Order): HandleNode {
    if (this.#open.size >= MAX_OPEN) {
      const text = `no room for "${order.name}", with ${MAX_OPEN} handles open. Complete each one`;
      throw new JobError('full', `${CALL}: ${text}`);
    }
    this.#warnUnlessIsolated();
    const assignment = this.#assign(order, () => this.#open.delete(handle));
    const handle = new HandleNode(assignment, order.after);
    this.#open.add(handle);
    handle.start();
    return handle;
  }

  /** Joins the open handles. */
  dispose(): void {
    for (const handle of this.#open) handle.join();
    this.#tables.dispose();
  }

  #assign({ name, job, table, args, batch, inline }: Order, ended: () => void): Assignment {
    const { count } = table;
    const { id: tableId, place, view } = this.#tables.get(table);
    const { backs, release } = takeBackBuffers(CALL, table, job.buffered);
    const giveBack = table.lend();
    const isShared = table.heap.shared && count > inline;
    const batches = Batches.create(count, batch, isShared);
    const batchTimeout = this.#batchTimeout;
    const id = this.#nextId();

    const invite = (earlier: readonly Batches[]): void => {
      const ticket: Ticket = {
        type: 'rows',
        id,
        name,
        args: this.pack(args).value,
        table: tableId,
        backs,
        batches: batches.buffer,
        after: earlier.map(({ buffer }) => buffer),
        batchTimeout,
      };
      try {
        for (const thread of this.#crew.threads) thread.invite(ticket, place);
      } catch (error) {
        throw unpostable(CALL, name, error);
      }
    };

    return {
      name,
      batches,
      batchTimeout,
      isBuffered: job.buffered.length > 0,
      invite: isShared && !this.#isInline ? invite : undefined,
      work: (onError) => {
        if (batches.allClaimed) return;
        const start = performance.now();
        let ownArgs = args;
        try {
          // An inline pool does the workers' part, so it works on the copy that they would get.
          if (isShared && this.#isInline) ownArgs = structuredClone(this.pack(args).value);
        } catch (error) {
          return onError(unpostable(CALL, name, error));
        }
        this.work.batches += batches.work(view.runner(job, count, backs, ownArgs), onError);
        this.work.busy += performance.now() - start;
      },
      end: (how) => {
        ended();
        if (how === 'done') view.commit(backs, count);
        giveBack(how === 'stuck' ? 'tainted' : 'clean');
        if (how !== 'stuck') return release();
        for (const thread of this.#crew.threads) {
          if (thread.isOn(id)) thread.abandon(`hung in a batch of "${name}"`);
        }
      },
    };
  }

  /** Packs a job's arguments, and notes the shared heaps that workers will see through them. */
  pack(args: unknown, transfer: readonly object[] = []): Parcel {
    return packParcel(args, transfer, (heap) => this.#tables.addHeap(heap));
  }

  /** Counts in 31 bits, and skips 0. */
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
