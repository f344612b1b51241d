import { canShareMemory } from '../../columns/memory';
import { JobError, type JobFault, type JobKinds } from '../definition';
import {
  ENTRY_HINT,
  findMismatch,
  type FromWorker,
  type Outcome,
  type Port,
  portOf,
  Status,
  type TablePlace,
  type Ticket,
  type ToWorker,
  unpackError,
  watchWorker,
  type WorkerLike,
} from '../protocol';
import type { Task } from './task';
import { Alarm } from './watchdog';

/** What one thread has finished in some span of time. */
export interface ThreadWork {
  /** The milliseconds that it took. */
  readonly busy: number;
  readonly jobs: number;
  readonly batches: number;
}

/** A browser does not tell a script that is still loading from one that will never serve. */
const SLOW_START_MS = 3000;
const START_TIMEOUT_MS = 30_000;
/** How long a cancelled job may go on. Most end by themselves, which is cheaper than a new worker. */
const CANCEL_GRACE_MS = 250;
/** A worker that is this far behind is on a long job, and gets no more tickets. */
const MAX_UNREAD = 32;

/** Those that a thread reports to. */
export interface Employer {
  /** The jobs that the worker must have. */
  readonly jobs: JobKinds;
  slowToStart(): void;
  freed(thread: Thread): void;
  /**
   * @param why - What became of the worker, such as 'exited with code 1'.
   * @param isUnheard - Whether it died with no job that could fail in its name.
   */
  lost(thread: Thread, why: string, cause: unknown, isUnheard: boolean): void;
}

/** One worker, as its pool sees it. It runs one task at a time. */
export class Thread {
  state: 'starting' | 'serving' | 'gone' = 'starting';
  /** Whether it has been given any work. */
  used = false;
  task: Task | undefined;

  readonly #worker: WorkerLike;
  readonly #port: Port<FromWorker, ToWorker>;
  readonly #employer: Employer;
  readonly #status = canShareMemory() ? new Status() : undefined;
  readonly #alarm = new Alarm();
  readonly #tables = new Set<number>();
  #jobs = 0;
  #busy = 0;

  constructor(worker: WorkerLike, employer: Employer) {
    this.#worker = worker;
    this.#employer = employer;
    this.#port = portOf(worker);
    this.#port.listen((message) => this.#receive(message));
    watchWorker(worker, (how, cause) => {
      const why =
        this.state === 'starting' ? `${how} before it called serveJobs. ${ENTRY_HINT}` : how;
      this.#lose('died', why, cause);
    });
    this.#alarm.set(SLOW_START_MS, () => {
      employer.slowToStart();
      this.#alarm.set(START_TIMEOUT_MS - SLOW_START_MS, () =>
        this.#lose(
          'timeout',
          `did not call serveJobs within ${START_TIMEOUT_MS} ms. ${ENTRY_HINT}`,
        ),
      );
    });
  }

  get isFree(): boolean {
    return this.state === 'serving' && !this.task;
  }

  /** All that it has done so far. */
  get work(): ThreadWork {
    const { busy = 0, batches = 0 } = this.#status ?? {};
    return { busy: this.#busy + busy, jobs: this.#jobs, batches };
  }

  /** Throws if the task's arguments cannot be posted. */
  run(task: Task): void {
    const { id, name, args, transfer, timeout } = task;
    this.#port.send({ type: 'run', id, name, args }, transfer);
    this.task = task;
    this.used = true;
    this.#alarm.set(timeout, () => this.#lose('timeout', `gave no answer within ${timeout} ms`));
  }

  cancel(): void {
    this.#status?.cancel(this.task!.id);
    this.#port.send({ type: 'cancel' });
    this.#alarm.set(CANCEL_GRACE_MS, () => this.#lose('timeout', 'went on with a cancelled job'));
  }

  /** Throws if the ticket's arguments cannot be posted. */
  invite(ticket: Ticket, place: TablePlace): void {
    const status = this.#status;
    if (this.state !== 'serving' || !status || status.unread >= MAX_UNREAD) return;
    if (!this.#tables.has(ticket.table)) {
      this.#port.send({ type: 'table', id: ticket.table, place });
      this.#tables.add(ticket.table);
    }
    this.#port.send(ticket);
    status.countUnread(1);
    this.used = true;
  }

  isOn(ticket: number): boolean {
    return this.#status?.ticket === ticket;
  }

  forget(table: number): void {
    if (this.#tables.delete(table)) this.#port.send({ type: 'forget', id: table });
  }

  /** Has the worker let go of the heaps that it has no more use for. */
  releaseHeaps(): void {
    if (this.state === 'serving') this.#port.send({ type: 'release-heaps' });
  }

  /** Gives up on a worker that is stuck in a batch, and ends it without waiting. */
  abandon(why: string): void {
    this.#status?.leave(0, 0);
    this.#lose('timeout', why);
  }

  /** Gives up on the worker, and fails its task. */
  #lose(fault: JobFault, why: string, cause?: unknown): void {
    if (this.state === 'gone') return;
    const { task } = this;
    this.task = undefined;
    const isUnheard = fault === 'died' && !task && !this.#status?.ticket;
    this.#employer.lost(this, why, cause, isUnheard);
    const text = `pool.run: the worker that ran "${task?.name}" ${why}`;
    task?.subscriber.error(new JobError(fault, text, { cause }));
  }

  /**
   * Ends the worker. Cutting off a batch would fail a parallel-for that has done nothing wrong, so
   * one that is running gets up to `patience` ms.
   */
  end(patience: number, ended: () => void): void {
    this.state = 'gone';
    this.#alarm.clear();
    if (this.#status?.retire() === false && patience > 0) {
      return this.#alarm.set(10, () => this.end(patience - 20, ended));
    }
    void this.#worker.terminate();
    ended();
  }

  #receive(message: FromWorker | null | undefined): void {
    if (this.state === 'gone') return;
    // The user's script may post messages of its own.
    if (message?.type === 'tickstream:ready') this.#greet(message.jobs);
    else if (message?.type === 'tickstream:done') this.#finish(message.outcome, message.busy);
  }

  #greet(served: JobKinds): void {
    const mismatch = findMismatch(this.#employer.jobs, served);
    if (mismatch) return this.#lose('died', mismatch);
    this.#alarm.clear();
    if (this.#status) this.#port.send({ type: 'status', buffer: this.#status.buffer });
    this.state = 'serving';
    this.#employer.freed(this);
  }

  #finish(outcome: Outcome, busy: number): void {
    const subscriber = this.task?.subscriber;
    this.#alarm.clear();
    this.task = undefined;
    this.#jobs++;
    this.#busy += busy;
    // The worker gets its next task before the subscriber has had its say.
    this.#employer.freed(this);
    if ('thrown' in outcome) return subscriber?.error(unpackError(outcome.thrown));
    subscriber?.next(outcome.value);
    subscriber?.complete();
  }
}
