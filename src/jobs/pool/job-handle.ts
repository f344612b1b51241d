import { fail } from '../../internal/validate';
import { JobError } from '../definition';
import type { BatchCounter } from '../protocol';

/** A parallel-for that has been scheduled. */
export interface JobHandle {
  /**
   * Returns once this job and the jobs that it comes after are done. The calling thread runs the
   * batches that no worker has claimed. Throws what the job threw. A second call does no more work.
   */
  complete(this: void): void;
}

/** One parallel-for, with the operations on its pool and table that its handle needs. */
export interface ParallelRun {
  readonly name: string;
  readonly batches: BatchCounter;
  readonly batchTimeout: number;
  /** Whether the results go to back buffers, and so reach the table only in `end`. */
  readonly isBuffered: boolean;
  /** Offers the batches to the workers. Undefined for a job that runs inline. */
  readonly postBatches: ((after: readonly BatchCounter[]) => void) | undefined;
  /** Runs the unclaimed batches on this thread. */
  work(onError: (error: unknown) => void): void;
  /** Releases the table. 'stuck' means that a worker may still be writing to it. */
  end(how: 'done' | 'failed' | 'stuck'): void;
}

/** Collects new handles while `joinOnThrow` runs. */
let collectedHandles: ScheduledJob[] | undefined;

/** A job's handle. Starts the job as soon as its dependencies allow, and joins it on demand. */
export class ScheduledJob implements JobHandle {
  /** Unset on completion, so that a handle which the user keeps retains no table. */
  #run: ParallelRun | undefined;
  #after: readonly ScheduledJob[];
  #dependents: ScheduledJob[] = [];
  #stage: 'waiting' | 'started' | 'joining' = 'waiting';
  #failure: { readonly error: unknown } | undefined;

  constructor(run: ParallelRun, after: readonly ScheduledJob[]) {
    this.#run = run;
    this.#after = after;
    collectedHandles?.push(this);
    for (const earlier of after) if (earlier.#run) earlier.#dependents.push(this);
  }

  readonly complete = (): void => {
    this.join();
    if (this.#failure) throw this.#failure.error;
  };

  /** Starts the job, unless a dependency's results have yet to pass through this thread. */
  start(): void {
    if (!this.#run || this.#stage !== 'waiting') return;
    const { postBatches } = this.#run;
    const pending = this.#after.filter((earlier) => !earlier.#hasCommitted());
    if (!pending.every((earlier) => postBatches && earlier.#canBeAwaited())) return;

    this.#stage = 'started';
    try {
      if (postBatches) postBatches(pending.map((earlier) => earlier.#run!.batches));
      else this.#run.work(this.#fail);
    } catch (error) {
      this.#fail(error);
    }
    for (const dependent of this.#dependents) dependent.start();
  }

  /** Does the work of `complete`, but keeps the job's error instead of throwing it. */
  join(): void {
    const run = this.#run;
    if (!run) return;
    const { name, batches, batchTimeout } = run;
    if (this.#stage === 'joining') throw new Error(`complete: "${name}" cannot wait for itself`);

    for (const earlier of this.#after) {
      earlier.join();
      if (earlier.#failure) this.#fail(earlier.#failure.error);
    }
    this.#stage = 'joining';
    run.work(this.#fail);
    const isStuck = !batches.wait(batchTimeout);
    const reported = batches.reported();
    if (reported) this.#fail(reported);
    if (isStuck) {
      const text = `complete: a worker did not finish its batch of "${name}" within ${batchTimeout} ms`;
      this.#fail(
        new JobError('timeout', `${text}. It has died or hung, or needs a longer batchTimeout`),
      );
    }

    this.#run = undefined;
    this.#after = [];
    run.end(isStuck ? 'stuck' : this.#failure ? 'failed' : 'done');
    for (const dependent of this.#dependents.splice(0)) dependent.start();
  }

  readonly #fail = (error: unknown): void => {
    this.#failure ??= { error };
    this.#run?.batches.fail();
  };

  #hasCommitted(): boolean {
    const run = this.#run;
    if (!run) return !this.#failure;
    return this.#stage !== 'waiting' && !run.isBuffered && run.batches.succeeded;
  }

  /** Whether workers can tell by themselves when this job's results are in the table. */
  #canBeAwaited(): boolean {
    return this.#stage !== 'waiting' && !!this.#run?.postBatches && !this.#run.isBuffered;
  }
}

/**
 * Runs `schedule`. If that throws, joins the handles that it made, because nobody else has them and
 * they lock their tables.
 */
export function joinOnThrow<T>(schedule: () => T): T {
  const outer = collectedHandles;
  const handles: ScheduledJob[] = (collectedHandles = []);
  try {
    return schedule();
  } catch (error) {
    for (const handle of handles) handle.join();
    throw error;
  } finally {
    collectedHandles = outer;
  }
}

/** Checks an argument that is a handle, a list of them, or nothing. */
export function readHandles(
  call: string,
  name: string,
  handles: JobHandle | readonly JobHandle[] | undefined,
): ScheduledJob[] {
  return [handles ?? []].flat().map((handle) => {
    if (handle instanceof ScheduledJob) return handle;
    return fail(call, name, 'a handle from pool.schedule, or an array of them', handle);
  });
}
