import { malformed } from './messages';
import { NetError } from './net-error';
import type { Piece } from './peer-protocol';

/** A piece fits in one packet, so that losing a packet loses little. */
const PIECE_BYTES = 1100;
/** The most pieces asked for in one message, and the most that may be on their way. */
export const MAX_PULL = 32;
const MAX_IN_FLIGHT = 256;
/** The fewest milliseconds between two requests, whatever the frame rate. */
export const PULL_INTERVAL = 8;
/** The most pieces that a guest asks for in a second. */
export const PIECE_RATE = (MAX_PULL * 1000) / PULL_INTERVAL;
export const MAX_SNAPSHOT_BYTES = 16 * 2 ** 20;

/** The part of a snapshot's bytes with that index; empty if it has none. */
export function pieceOf(bytes: Uint8Array, index: number): Uint8Array {
  return bytes.subarray(index * PIECE_BYTES, (index + 1) * PIECE_BYTES);
}

/** A snapshot on its way over a lossy link. The receiver asks for each piece until it has it. */
export class Download {
  readonly bytes: Uint8Array;
  readonly #count: number;
  /** The pieces that were asked for and have not come, with the time of asking, oldest first. */
  readonly #asked = new Map<number, number>();
  #next = 0;

  constructor(
    readonly tick: number,
    length: number,
  ) {
    if (length > MAX_SNAPSHOT_BYTES) {
      throw new NetError(
        'limit',
        `rollback: the host's snapshot has ${length} bytes, and the limit is ${MAX_SNAPSHOT_BYTES}`,
      );
    }
    this.bytes = new Uint8Array(length);
    this.#count = Math.ceil(length / PIECE_BYTES);
  }

  get isDone(): boolean {
    return this.#next === this.#count && !this.#asked.size;
  }

  /** The pieces to ask for now: those overdue by `patience` milliseconds, then new ones. */
  ask(now: number, patience: number): number[] {
    const pieces: number[] = [];
    for (const [index, askedAt] of this.#asked) {
      if (pieces.length === MAX_PULL || now - askedAt < patience) break;
      pieces.push(index);
    }
    for (const index of pieces) this.#asked.delete(index);
    const room = Math.min(MAX_PULL, MAX_IN_FLIGHT - this.#asked.size);
    while (pieces.length < room && this.#next < this.#count) pieces.push(this.#next++);
    for (const index of pieces) this.#asked.set(index, now);
    return pieces;
  }

  receive({ index, bytes }: Piece): void {
    if (!this.#asked.delete(index)) return;
    const place = pieceOf(this.bytes, index);
    if (bytes.length !== place.length) throw malformed("a snapshot's piece has the wrong length");
    place.set(bytes);
  }
}
