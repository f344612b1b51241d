const CANCELLED = 0;
const RETIRED = 1;
const TICKET = 2;
const UNREAD = 3;

/** What a pool and one of its workers tell each other while either is too busy for messages. */
export class Status {
  readonly #flags: Int32Array;
  readonly #totals: Float64Array;

  constructor(readonly buffer: ArrayBufferLike = new SharedArrayBuffer(32)) {
    this.#flags = new Int32Array(buffer, 0, 4);
    this.#totals = new Float64Array(buffer, 16, 2);
  }

  cancel(job: number): void {
    Atomics.store(this.#flags, CANCELLED, job);
  }

  isCancelled(job: number): boolean {
    return Atomics.load(this.#flags, CANCELLED) === (job | 0);
  }

  /** The tickets that wait in the worker's mailbox. */
  get unread(): number {
    return Atomics.load(this.#flags, UNREAD);
  }

  countUnread(change: 1 | -1): void {
    Atomics.add(this.#flags, UNREAD, change);
  }

  /** The ticket that the worker is on, or 0. */
  get ticket(): number {
    return Atomics.load(this.#flags, TICKET);
  }

  /**
   * Tells whether the worker may claim batches. It writes and then reads, and so does `retire`, so
   * at least one of the two sees the other.
   */
  enter(ticket: number): boolean {
    Atomics.store(this.#flags, TICKET, ticket);
    return !Atomics.load(this.#flags, RETIRED);
  }

  leave(batches: number, busy: number): void {
    this.#totals[0]! += batches;
    this.#totals[1]! += busy;
    Atomics.store(this.#flags, TICKET, 0);
  }

  /** Bars the worker from further tickets, and tells whether it has left its last one. */
  retire(): boolean {
    Atomics.store(this.#flags, RETIRED, 1);
    return !this.ticket;
  }

  get batches(): number {
    return this.#totals[0]!;
  }

  /** Milliseconds spent on batches. */
  get busy(): number {
    return this.#totals[1]!;
  }
}
