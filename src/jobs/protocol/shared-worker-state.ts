// Indexes into the shared flags.
const CANCELLED = 0;
const RETIRED = 1;
const REQUEST_ID = 2;
const UNREAD = 3;

/** Shared memory through which a pool and one worker communicate while too busy for messages. */
export class SharedWorkerState {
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

  /** The number of batch requests in the worker's message queue. */
  get unread(): number {
    return Atomics.load(this.#flags, UNREAD);
  }

  countUnread(change: 1 | -1): void {
    Atomics.add(this.#flags, UNREAD, change);
  }

  /** The id of the batch request that the worker is on, or 0. */
  get request(): number {
    return Atomics.load(this.#flags, REQUEST_ID);
  }

  /**
   * Marks the worker as on a request, and returns whether it may claim batches. Both `enter` and
   * `retire` write and then read, so at least one of the two sees the other.
   */
  enter(request: number): boolean {
    Atomics.store(this.#flags, REQUEST_ID, request);
    return !Atomics.load(this.#flags, RETIRED);
  }

  /** Marks the worker as off its request, and adds the work to its totals. */
  leave(batches: number, busy: number): void {
    this.#totals[0]! += batches;
    this.#totals[1]! += busy;
    Atomics.store(this.#flags, REQUEST_ID, 0);
  }

  /** Bars the worker from further requests, and returns whether it has left its last one. */
  retire(): boolean {
    Atomics.store(this.#flags, RETIRED, 1);
    return !this.request;
  }

  get batches(): number {
    return this.#totals[0]!;
  }

  /** Milliseconds spent on batches. */
  get busy(): number {
    return this.#totals[1]!;
  }
}
