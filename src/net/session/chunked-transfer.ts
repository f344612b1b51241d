import { MAX_ARCHIVE_BYTES } from '../events';
import { NetError } from '../transport';
import { malformed } from '../wire';

/** How much of a large snapshot has come, in bytes. The last report has all of them. */
export interface DownloadProgress {
  readonly received: number;
  readonly total: number;
}

/** A piece fits in one packet, so that losing a packet loses little. */
const PIECE_BYTES = 1100;
/** The most pieces asked for in one message, and the most that may be on their way. */
export const MAX_CHUNKS_PER_REQUEST = 32;
export const MAX_CHUNKS_IN_FLIGHT = 256;
const FIRST_IN_FLIGHT = 4;
/** A piece that takes this much longer than the quickest has waited in a queue. */
const QUEUED_MS = 100;
/** How long the first pieces may take, and the most that a silence can stretch any wait to. */
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 8000;
/** The fewest milliseconds between two requests, whatever the frame rate. */
export const CHUNK_REQUEST_INTERVAL_MS = 8;
/** The most pieces that a guest asks for in a second. */
export const MAX_CHUNKS_PER_SECOND = (MAX_CHUNKS_PER_REQUEST * 1000) / CHUNK_REQUEST_INTERVAL_MS;
export const MAX_SNAPSHOT_BYTES = 16 * 2 ** 20;

/** The part of a snapshot's bytes with that index; empty if it has none. */
export function chunkOf(bytes: Uint8Array, index: number): Uint8Array {
  return bytes.subarray(index * PIECE_BYTES, (index + 1) * PIECE_BYTES);
}

/**
 * A snapshot on its way, with the events that follow it. The receiver asks for each piece. It keeps
 * more on their way while they come promptly, and fewer once they queue, so inputs still get through.
 */
export class Download {
  readonly bytes: Uint8Array;
  /** How many bytes have come. */
  received = 0;
  /** The pieces that were asked for and have not come, oldest first. */
  readonly #asked = new Map<number, { readonly at: number; readonly isRepeat: boolean }>();
  #next = 0;
  #inFlight = FIRST_IN_FLIGHT;
  /** How long the quickest piece took, and the recent slow ones. */
  #quickest = Infinity;
  #slowest: number | undefined;
  /** The least wait before a piece is asked for again. It doubles while no piece comes. */
  #backoff = 0;
  /** The latest piece to come in its turn. Those after it may only be waiting in a queue. */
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
    if (length > snapshotBytes + MAX_ARCHIVE_BYTES + PIECE_BYTES) {
      throw malformed('a snapshot comes with too many events');
    }
    this.bytes = new Uint8Array(length);
  }

  get isDone(): boolean {
    return this.received === this.bytes.length;
  }

  /**
   * The pieces to ask for now: those that are overdue, then new ones.
   *
   * @param roundTrip - Undefined over a reliable transport, where no piece is asked for twice.
   */
  ask(now: number, roundTrip: number | undefined): number[] {
    const pieces = roundTrip === undefined ? [] : this.#overdue(now, roundTrip);
    for (const index of pieces) {
      this.#asked.delete(index);
      this.#asked.set(index, { at: now, isRepeat: true });
    }
    while (pieces.length < MAX_CHUNKS_PER_REQUEST && this.#asked.size < this.#inFlight) {
      if (this.#next * PIECE_BYTES >= this.bytes.length) break;
      this.#asked.set(this.#next, { at: now, isRepeat: false });
      pieces.push(this.#next++);
    }
    return pieces;
  }

  /** Tells whether the piece was new. */
  receive({ index, bytes }: { index: number; bytes: Uint8Array }, now: number): boolean {
    const asked = this.#asked.get(index);
    if (!asked) return false;
    const place = chunkOf(this.bytes, index);
    if (bytes.length !== place.length) throw malformed("a snapshot's piece has the wrong length");
    place.set(bytes);
    this.#asked.delete(index);
    this.received += bytes.length;
    // A piece that was asked for twice may answer either request, so its time says nothing.
    if (asked.isRepeat) return true;
    this.#latest = { index, at: now };
    this.#adapt(now - asked.at);
    return true;
  }

  #adapt(took: number): void {
    this.#backoff = 0;
    this.#quickest = Math.min(this.#quickest, took);
    this.#slowest = Math.max(took, 0.9 * (this.#slowest ?? 0) + 0.1 * took);
    const change = took > this.#quickest + QUEUED_MS ? -0.5 : 1;
    this.#inFlight = Math.min(Math.max(this.#inFlight + change, 1), MAX_CHUNKS_IN_FLIGHT);
  }

  #overdue(now: number, roundTrip: number): number[] {
    const usual = Math.max(this.#slowest ?? FIRST_WAIT_MS, roundTrip) + QUEUED_MS;
    const wait = Math.max(usual, this.#backoff);
    const pieces: number[] = [];
    for (const [index, { at }] of this.#asked) {
      if (pieces.length === MAX_CHUNKS_PER_REQUEST || now - at < wait) break;
      if (index < this.#latest.index || now - this.#latest.at >= wait) pieces.push(index);
    }
    // Only a link that may be too slow for the wait needs a longer one. Mere loss does not.
    if (pieces.length && pieces.length >= this.#inFlight) {
      this.#backoff = Math.min(2 * wait, LONGEST_WAIT_MS);
    }
    return pieces;
  }
}
