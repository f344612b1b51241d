import { deserializeError, type SerializedError, serializeError } from './serialized-error';
import { maxSliceMs } from './time-slice';

// Indexes into the shared header.
/** The first row that no thread has claimed. */
const NEXT_ROW = 0;
const ROW_COUNT = 1;
const BATCH_SIZE = 2;
/** How many threads are claiming or running batches. */
const ACTIVE_THREADS = 3;
const FAILED = 4;
const REPORT_LENGTH = 5;

const HEADER_BYTES = 24;
/**
 * Room for a worker's error. A thread that is spinning could not receive the error as a message.
 */
const REPORT_BYTES = 4096;
/** How long to spin before sleeping. Most waits are for one short batch, and sleep takes longer. */
const SPIN_MS = 0.2;

/** The progress of one parallel-for, in memory that all of its threads see. */
export class BatchCounter {
  readonly #state: Int32Array;

  constructor(readonly buffer: ArrayBufferLike) {
    this.#state = new Int32Array(buffer, 0, HEADER_BYTES / 4);
  }

  static create(count: number, size: number, shared: boolean): BatchCounter {
    const batches = new BatchCounter(
      shared ? new SharedArrayBuffer(HEADER_BYTES + REPORT_BYTES) : new ArrayBuffer(HEADER_BYTES),
    );
    batches.#state[ROW_COUNT] = count;
    batches.#state[BATCH_SIZE] = Math.min(size, count);
    return batches;
  }

  get count(): number {
    return this.#state[ROW_COUNT]!;
  }

  get allClaimed(): boolean {
    return Atomics.load(this.#state, NEXT_ROW) >= this.count;
  }

  get failed(): boolean {
    return !!Atomics.load(this.#state, FAILED);
  }

  get succeeded(): boolean {
    return this.allClaimed && !Atomics.load(this.#state, ACTIVE_THREADS) && !this.failed;
  }

  /** Claims and runs batches until none is left or one throws. Returns the number that it ran. */
  work(run: (from: number, to: number) => void, onError: (error: unknown) => void): number {
    const state = this.#state;
    const { count } = this;
    const size = state[BATCH_SIZE]!;
    let ran = 0;
    Atomics.add(state, ACTIVE_THREADS, 1);
    try {
      // Reading before the add keeps late threads from pushing the counter past 32 bits.
      for (
        let from;
        state[NEXT_ROW]! < count && (from = Atomics.add(state, NEXT_ROW, size)) < count;
        ran++
      ) {
        run(from, Math.min(from + size, count));
      }
    } catch (error) {
      onError(error);
    } finally {
      if (Atomics.sub(state, ACTIVE_THREADS, 1) === 1) Atomics.notify(state, ACTIVE_THREADS);
    }
    return ran;
  }

  /** Stops further claims, and tells whether this is the first failure. */
  fail(): boolean {
    const isFirst = !Atomics.exchange(this.#state, FAILED, 1);
    Atomics.store(this.#state, NEXT_ROW, this.count);
    return isFirst;
  }

  /** Fails, and leaves the error for the thread that joins. */
  report(error: unknown): void {
    if (!this.fail()) return;
    const encode = (thrown: SerializedError): Uint8Array =>
      new TextEncoder().encode(JSON.stringify(thrown));
    const thrown = serializeError(error);
    let bytes = encode(thrown);
    for (let keep = REPORT_BYTES / 2; bytes.length > REPORT_BYTES; keep >>= 1) {
      const cut = (text = ''): string => text.slice(0, keep);
      // A long message would crowd the frames out of the stack.
      const stack = cut(thrown.stack?.replace(thrown.message, '…'));
      bytes = encode({ name: cut(thrown.name), message: cut(thrown.message), stack });
    }
    new Uint8Array(this.buffer, HEADER_BYTES).set(bytes);
    Atomics.store(this.#state, REPORT_LENGTH, bytes.length);
  }

  /** The error that a worker has left, if any. */
  reported(): Error | undefined {
    const length = Atomics.load(this.#state, REPORT_LENGTH);
    if (!length) return undefined;
    // `TextDecoder` refuses a view of shared memory, so it gets a copy.
    const bytes = new Uint8Array(this.buffer, HEADER_BYTES, length).slice();
    return deserializeError(JSON.parse(new TextDecoder().decode(bytes)) as SerializedError);
  }

  /**
   * Waits for the batches that are running, and tells whether they ended within `timeout` ms. Time
   * in which the process was suspended does not count.
   */
  wait(timeout: number): boolean {
    const state = this.#state;
    const slice = maxSliceMs(timeout);
    let waited = 0;
    let then = performance.now();
    for (let active, canSleep = true; (active = Atomics.load(state, ACTIVE_THREADS));) {
      const now = performance.now();
      waited += Math.min(now - then, slice);
      then = now;
      if (waited > timeout) return !Atomics.load(state, ACTIVE_THREADS);
      if (!canSleep || waited < SPIN_MS) continue;
      try {
        Atomics.wait(state, ACTIVE_THREADS, active, Math.min(timeout - waited, slice));
      } catch {
        // A page's main thread may only spin.
        canSleep = false;
      }
    }
    return true;
  }
}
