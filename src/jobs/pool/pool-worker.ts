import type { Observable, Subscription } from 'rxjs';
import { canShareMemory } from '../../columns/memory';
import { JobError, type JobFault, type JobKinds } from '../definition';
import {
  type BatchRequest,
  deserializeError,
  type FromWorker,
  type Outcome,
  SharedWorkerState,
  type TableLocation,
  type ToWorker,
} from '../protocol';
import {
  ENTRY_HINT,
  findMismatch,
  type Port,
  portOf,
  watchWorker,
  type WorkerLike,
} from '../thread';
import type { Task } from './task';
import { Watchdog } from './watchdog';

/** The work that one thread has finished in some span of time. */
export interface ThreadWork {
  /** The milliseconds that the work took. */
  readonly busy: number;
  readonly jobs: number;
  readonly batches: number;
}

/**
 * A worker that takes this long to start gets only a warning. Its script may still be loading, or
 * waiting for something before it calls `serveJobs`.
 */
const SLOW_START_MS = 3000;
const START_TIMEOUT_MS = 30_000;
/** How long a cancelled job may go on. Most jobs end in time, which saves starting a new worker. */
const CANCEL_GRACE_MS = 250;
/** A worker with this many unread batch requests is on a long job, and is sent no more. */
const MAX_UNREAD_REQUESTS = 32;
/** How often a worker that is about to be terminated is checked for the end of its batch. */
const RETIRE_POLL_MS = 10;
/** The time that one such check really takes: the watchdog adds a grace period of its own. */
const RETIRE_POLL_COST_MS = 20;

/** The callbacks through which a worker reports to its pool. */
export interface WorkerEvents {
  /** The jobs that the worker must have. */
  readonly jobs: JobKinds;
  onSlowStart(): void;
  /** The worker has started or has finished a task, and can take another. */
  onIdle(worker: PoolWorker): void;
  /**
   * The worker has died or hung.
   *
   * @param why - The worker's fate, such as 'exited with code 1'.
   * @param wasIdle - Whether the worker died between jobs, so that no job's error reports it.
   */
  onLost(worker: PoolWorker, why: string, cause: unknown, wasIdle: boolean): void;
}

/** The pool's end of one worker, which runs one task at a time. */
export class PoolWorker {
  state: 'starting' | 'serving' | 'gone' = 'starting';
  /** Whether the worker has ever been given work. */
  hasHadWork = false;
  task: Task | undefined;

  readonly #worker: WorkerLike;
  readonly #port: Port<FromWorker, ToWorker>;
  readonly #events: WorkerEvents;
  readonly #sharedState = canShareMemory() ? new SharedWorkerState() : undefined;
  readonly #watchdog = new Watchdog();
  readonly #tables = new Set<number>();
  readonly #entryCheck: Subscription;
  #jobs = 0;
  #busy = 0;

  /** @param entryCheck - Errors if the worker's script turns out not to serve. */
  constructor(worker: WorkerLike, events: WorkerEvents, entryCheck: Observable<never>) {
    this.#worker = worker;
    this.#events = events;
    this.#port = portOf(worker);
    this.#port.listen((message) => this.#receive(message));
    watchWorker(worker, (how, cause) => {
      const why =
        this.state === 'starting' ? `${how} before it called serveJobs. ${ENTRY_HINT}` : how;
      this.#lose('died', why, cause);
    });
    this.#entryCheck = entryCheck.subscribe({
      error: ({ message }: Error) =>
        this.#lose('died', `${message} before it called serveJobs. ${ENTRY_HINT}`),
    });
    this.#watchdog.set(SLOW_START_MS, () => {
      events.onSlowStart();
      this.#watchdog.set(START_TIMEOUT_MS - SLOW_START_MS, () =>
        this.#lose(
          'timeout',
          `did not call serveJobs within ${START_TIMEOUT_MS} ms. ${ENTRY_HINT}`,
        ),
      );
    });
  }

  get isIdle(): boolean {
    return this.state === 'serving' && !this.task;
  }

  /** The worker's totals so far. */
  get work(): ThreadWork {
    const { busy = 0, batches = 0 } = this.#sharedState ?? {};
    return { busy: this.#busy + busy, jobs: this.#jobs, batches };
  }

  /** Throws if the task's arguments cannot be posted. */
  run(task: Task): void {
    const { id, name, args, transfer, timeout } = task;
    this.#port.send({ type: 'run', id, name, args }, transfer);
    this.task = task;
    this.hasHadWork = true;
    this.#watchdog.set(timeout, () => this.#lose('timeout', `gave no answer within ${timeout} ms`));
  }

  cancel(): void {
    this.#sharedState?.cancel(this.task!.id);
    this.#port.send({ type: 'cancel' });
    this.#watchdog.set(CANCEL_GRACE_MS, () =>
      this.#lose('timeout', 'went on with a cancelled job'),
    );
  }

  /** Offers a parallel-for's batches to the worker. Throws if the arguments cannot be posted. */
  postBatches(request: BatchRequest, place: TableLocation): void {
    const sharedState = this.#sharedState;
    if (this.state !== 'serving' || !sharedState || sharedState.unread >= MAX_UNREAD_REQUESTS)
      return;
    if (!this.#tables.has(request.table)) {
      this.#port.send({ type: 'table', id: request.table, place });
      this.#tables.add(request.table);
    }
    this.#port.send(request);
    sharedState.countUnread(1);
    this.hasHadWork = true;
  }

  isOnRequest(request: number): boolean {
    return this.#sharedState?.request === request;
  }

  forget(table: number): void {
    if (this.#tables.delete(table)) this.#port.send({ type: 'forget', id: table });
  }

  /** Asks the worker to collect the heaps that it has no more use for. */
  releaseHeaps(): void {
    if (this.state === 'serving') this.#port.send({ type: 'release-heaps' });
  }

  /** Gives up on a worker that is stuck in a batch, and ends it without waiting. */
  abandon(why: string): void {
    this.#sharedState?.leave(0, 0);
    this.#lose('timeout', why);
  }

  /** Gives up on the worker, and fails its task. */
  #lose(fault: JobFault, why: string, cause?: unknown): void {
    if (this.state === 'gone') return;
    const { task } = this;
    this.task = undefined;
    const wasIdle = fault === 'died' && !task && !this.#sharedState?.request;
    this.#events.onLost(this, why, cause, wasIdle);
    const text = `pool.run: the worker that ran "${task?.name}" ${why}`;
    task?.subscriber.error(new JobError(fault, text, { cause }));
  }

  /**
   * Terminates the worker. Cutting off a batch would fail a sound parallel-for, so a running batch
   * gets up to `graceMs` to finish.
   */
  end(graceMs: number, ended: () => void): void {
    this.state = 'gone';
    this.#entryCheck.unsubscribe();
    this.#watchdog.clear();
    if (this.#sharedState?.retire() === false && graceMs > 0) {
      return this.#watchdog.set(RETIRE_POLL_MS, () =>
        this.end(graceMs - RETIRE_POLL_COST_MS, ended),
      );
    }
    void this.#worker.terminate();
    ended();
  }

  #receive(message: FromWorker | null | undefined): void {
    if (this.state === 'gone') return;
    // The user's script may post messages of its own.
    if (message?.type === 'tickstream:ready') this.#onReady(message.jobs);
    else if (message?.type === 'tickstream:done') this.#onDone(message.outcome, message.busy);
  }

  #onReady(served: JobKinds): void {
    const mismatch = findMismatch(this.#events.jobs, served);
    if (mismatch) return this.#lose('died', mismatch);
    this.#watchdog.clear();
    if (this.#sharedState) this.#port.send({ type: 'status', buffer: this.#sharedState.buffer });
    this.state = 'serving';
    this.#entryCheck.unsubscribe();
    this.#events.onIdle(this);
  }

  #onDone(outcome: Outcome, busy: number): void {
    const subscriber = this.task?.subscriber;
    this.#watchdog.clear();
    this.task = undefined;
    this.#jobs++;
    this.#busy += busy;
    // The worker gets its next task before the subscriber's code runs.
    this.#events.onIdle(this);
    if ('thrown' in outcome) return subscriber?.error(deserializeError(outcome.thrown));
    subscriber?.next(outcome.value);
    subscriber?.complete();
  }
}
