import { fail } from '../../internal/validate';
import { JobError } from '../definition';
import type { Batches } from '../protocol';

/** A parallel-for that has been scheduled. */
export interface JobHandle {
  /**
   * Returns once it and those that it comes after are done, having run what no worker claimed.
   * It throws what the job threw. Calling it again does no more work.
   */
  complete(this: void): void;
}

/** All that a handle needs of its pool and its table. */
export interface Assignment {
  readonly name: string;
  readonly batches: Batches;
  readonly batchTimeout: number;
  /** Whether its results reach the table only in `end`. */
  readonly isBuffered: boolean;
  /** Asks the workers for help. A job that runs inline has none. */
  readonly invite: ((after: readonly Batches[]) => void) | undefined;
  /** Runs the unclaimed batches on this thread. */
  work(onError: (error: unknown) => void): void;
  /** 'stuck' means that a worker may still be writing. */
  end(how: 'done' | 'failed' | 'stuck'): void;
}

/** Collects new handles while `joinOnThrow` runs. */
let made: HandleNode[] | undefined;

/** Starts an assignment as soon as those before it allow, and joins it. */
export class HandleNode implements JobHandle {
  /** Unset on completion, so that a handle which is kept holds on to nothing. */
  #assignment: Assignment | undefined;
  #after: readonly HandleNode[];
  #dependents: HandleNode[] = [];
  #stage: 'waiting' | 'started' | 'joining' = 'waiting';
  #failure: { readonly error: unknown } | undefined;

  constructor(assignment: Assignment, after: readonly HandleNode[]) {
    this.#assignment = assignment;
    this.#after = after;
    made?.push(this);
    for (const earlier of after) if (earlier.#assignment) earlier.#dependents.push(this);
  }

  readonly complete = (): void => {
    this.join();
    if (this.#failure) throw this.#failure.error;
  };

  /** Starts it, unless an earlier job's results have yet to pass through this thread. */
  start(): void {
    if (!this.#assignment || this.#stage !== 'waiting') return;
    const { invite } = this.#assignment;
    const pending = this.#after.filter((earlier) => !earlier.#isInTable());
    if (!pending.every((earlier) => invite && earlier.#canBeAwaited())) return;

    this.#stage = 'started';
    try {
      if (invite) invite(pending.map((earlier) => earlier.#assignment!.batches));
      else this.#assignment.work(this.#fail);
    } catch (error) {
      this.#fail(error);
    }
    for (const dependent of this.#dependents) dependent.start();
  }

  /** `complete`, without the throw. */
  join(): void {
    const assignment = this.#assignment;
    if (!assignment) return;
    const { name, batches, batchTimeout } = assignment;
    if (this.#stage === 'joining') throw new Error(`complete: "${name}" cannot wait for itself`);

    for (const earlier of this.#after) {
      earlier.join();
      if (earlier.#failure) this.#fail(earlier.#failure.error);
    }
    this.#stage = 'joining';
    assignment.work(this.#fail);
    const isStuck = !batches.wait(batchTimeout);
    const reported = batches.reported();
    if (reported) this.#fail(reported);
    if (isStuck) {
      const text = `complete: a worker did not finish its batch of "${name}" within ${batchTimeout} ms`;
      this.#fail(
        new JobError('timeout', `${text}. It has died or hung, or needs a longer batchTimeout`),
      );
    }

    this.#assignment = undefined;
    this.#after = [];
    assignment.end(isStuck ? 'stuck' : this.#failure ? 'failed' : 'done');
    for (const dependent of this.#dependents.splice(0)) dependent.start();
  }

  readonly #fail = (error: unknown): void => {
    this.#failure ??= { error };
    this.#assignment?.batches.fail();
  };

  #isInTable(): boolean {
    const assignment = this.#assignment;
    if (!assignment) return !this.#failure;
    return this.#stage !== 'waiting' && !assignment.isBuffered && assignment.batches.succeeded;
  }

  /** Whether workers can tell by themselves when its results are in the table. */
  #canBeAwaited(): boolean {
    return this.#stage !== 'waiting' && !!this.#assignment?.invite && !this.#assignment.isBuffered;
  }
}

/** If `schedule` throws, joins the handles that it made: nobody else has them, and they lock tables. */
export function joinOnThrow<T>(schedule: () => T): T {
  const outer = made;
  const handles: HandleNode[] = (made = []);
  try {
    return schedule();
  } catch (error) {
    for (const handle of handles) handle.join();
    throw error;
  } finally {
    made = outer;
  }
}

/** Checks an argument that is a handle, a list of them, or nothing. */
export function readHandles(
  call: string,
  name: string,
  handles: JobHandle | readonly JobHandle[] | undefined,
): HandleNode[] {
  return [handles ?? []].flat().map((handle) => {
    if (handle instanceof HandleNode) return handle;
    return fail(call, name, 'a handle from pool.schedule, or an array of them', handle);
  });
}
