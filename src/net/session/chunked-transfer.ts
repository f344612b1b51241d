import { MAX_ARCHIVE_BYTES } from '../events';
import { NetError } from '../transport';
import { malformed } from '../wire';

/**
 * How many bytes of a large snapshot have arrived. In the last report, `received` equals `total`.
 */
export interface DownloadProgress {
  readonly received: number;
  readonly total: number;
}

/** A chunk fits in one packet, so that losing a packet loses little. */
const CHUNK_BYTES = 1100;
/** The most chunks that one message may request. */
export const MAX_CHUNKS_PER_REQUEST = 32;
export const MAX_CHUNKS_IN_FLIGHT = 256;
const INITIAL_CHUNKS_IN_FLIGHT = 4;
/** A chunk that takes this much longer than the quickest chunk has waited in a queue. */
const QUEUE_DELAY_MS = 100;
/** How long the first chunks may take before they are requested again. */
const INITIAL_TIMEOUT_MS = 1000;
/** The most that backing off can stretch the wait for a chunk to. */
const MAX_TIMEOUT_MS = 8000;
/** The least time between two requests, whatever the frame rate. */
export const CHUNK_REQUEST_INTERVAL_MS = 8;
/** The most chunks that a guest requests in a second. */
export const MAX_CHUNKS_PER_SECOND = (MAX_CHUNKS_PER_REQUEST * 1000) / CHUNK_REQUEST_INTERVAL_MS;
export const MAX_SNAPSHOT_BYTES = 16 * 2 ** 20;

/** Returns the chunk with that index, which is empty past the end of the bytes. */
export function chunkOf(bytes: Uint8Array, index: number): Uint8Array {
  return bytes.subarray(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES);
}

/**
 * Fetches a snapshot and the events that follow it. The receiver requests each chunk. Its window
 * grows while chunks arrive promptly and shrinks once they queue, so inputs still get through.
 */
export class Download {
  readonly bytes: Uint8Array;
  /** How many bytes have arrived. */
  received = 0;
  /** The chunks that were requested and have not arrived, by index, oldest first. */
  readonly #pending = new Map<number, { readonly at: number; readonly isRepeat: boolean }>();
  #nextIndex = 0;
  #windowSize = INITIAL_CHUNKS_IN_FLIGHT;
  /** How long the quickest chunk took. */
  #quickestMs = Infinity;
  /** How long the recent slow chunks took, as a peak that decays. */
  #slowestMs: number | undefined;
  /** The least wait before a chunk is requested again. The wait doubles while no chunk arrives. */
  #backoffMs = 0;
  /**
   * The latest chunk to arrive at its first request. Later chunks may only be waiting in a queue.
   */
  #latest = { index: -1, at: -Infinity };

  constructor(
    readonly tick: number,
    length: number,
    readonly snapshotBytes = length,
  ) {
    if (snapshotBytes > MAX_SNAPSHOT_BYTES) {
      throw new NetError(
        'limit',
        `rollback: the host's snapshot has ${snapshotBytes} bytes, and the limit is ${MAX_SNAPSHOT_BYTES}`,
      );
    }
    if (length > snapshotBytes + MAX_ARCHIVE_BYTES + CHUNK_BYTES) {
      throw malformed('a snapshot comes with too many events');
    }
    this.bytes = new Uint8Array(length);
  }

  get isDone(): boolean {
    return this.received === this.bytes.length;
  }

  /**
   * Returns the indexes of the chunks to request now: overdue chunks first, then new ones.
   *
   * @param roundTrip - Undefined over a reliable transport, where no chunk is requested twice.
   */
  nextRequests(now: number, roundTrip: number | undefined): number[] {
    const indexes = roundTrip === undefined ? [] : this.#overdue(now, roundTrip);
    for (const index of indexes) {
      this.#pending.delete(index);
      this.#pending.set(index, { at: now, isRepeat: true });
    }
    while (indexes.length < MAX_CHUNKS_PER_REQUEST && this.#pending.size < this.#windowSize) {
      if (this.#nextIndex * CHUNK_BYTES >= this.bytes.length) break;
      this.#pending.set(this.#nextIndex, { at: now, isRepeat: false });
      indexes.push(this.#nextIndex++);
    }
    return indexes;
  }

  /** Stores a chunk, and returns whether it was new. */
  receive({ index, bytes }: { index: number; bytes: Uint8Array }, now: number): boolean {
    const pending = this.#pending.get(index);
    if (!pending) return false;
    const target = chunkOf(this.bytes, index);
    if (bytes.length !== target.length) throw malformed("a snapshot's piece has the wrong length");
    target.set(bytes);
    this.#pending.delete(index);
    this.received += bytes.length;
    // A chunk that was requested twice may answer either request, so its time says nothing.
    if (pending.isRepeat) return true;
    this.#latest = { index, at: now };
    this.#adapt(now - pending.at);
    return true;
  }

  #adapt(elapsedMs: number): void {
    this.#backoffMs = 0;
    this.#quickestMs = Math.min(this.#quickestMs, elapsedMs);
    this.#slowestMs = Math.max(elapsedMs, 0.9 * (this.#slowestMs ?? 0) + 0.1 * elapsedMs);
    const change = elapsedMs > this.#quickestMs + QUEUE_DELAY_MS ? -0.5 : 1;
    this.#windowSize = Math.min(Math.max(this.#windowSize + change, 1), MAX_CHUNKS_IN_FLIGHT);
  }

  #overdue(now: number, roundTrip: number): number[] {
    const expected = Math.max(this.#slowestMs ?? INITIAL_TIMEOUT_MS, roundTrip) + QUEUE_DELAY_MS;
    const wait = Math.max(expected, this.#backoffMs);
    const indexes: number[] = [];
    for (const [index, { at }] of this.#pending) {
      if (indexes.length === MAX_CHUNKS_PER_REQUEST || now - at < wait) break;
      if (index < this.#latest.index || now - this.#latest.at >= wait) indexes.push(index);
    }
    // Back off only if the whole window is overdue. That suggests a slow link, and not mere loss.
    if (indexes.length && indexes.length >= this.#windowSize) {
      this.#backoffMs = Math.min(2 * wait, MAX_TIMEOUT_MS);
    }
    return indexes;
  }
}
