import { MAX_ARCHIVE_BYTES } from '../events';
import { joinBytes, malformed } from '../wire';

/** The events that a guest has yet to be sent when its match ends. */
export interface FinalEvents {
  /** The guest's cursor once it has read every event. */
  readonly cursor: number;
  /** Roughly how much memory the events hold. */
  readonly bytes: number;
  /**
   * Returns the messages for a guest at that cursor, or else for the guest's present connection.
   */
  messages(cursor?: number): readonly Uint8Array[];
}

/** The size of each part of a rollback guest's final events. */
export const FINAL_PART_BYTES = 12_000;
export const MAX_FINAL_PARTS = Math.ceil(MAX_ARCHIVE_BYTES / FINAL_PART_BYTES) + 1;

/** One of the `count` parts into which `split` has cut some bytes. */
export interface Part {
  readonly index: number;
  readonly count: number;
  readonly bytes: Uint8Array;
}

/** Cuts bytes into parts of that size. */
export function splitIntoParts(whole: Uint8Array, size: number): Part[] {
  const count = Math.ceil(whole.length / size);
  return Array.from({ length: count }, (_, index) => ({
    index,
    count,
    bytes: whole.subarray(index * size, (index + 1) * size),
  }));
}

/** Joins the parts of a guest's final events, which may arrive in any order and more than once. */
export class FinalEventsReader {
  readonly #parts = new Map<number, Uint8Array>();

  /** Takes one part. Returns the whole record with the part that completes it, and never again. */
  read({ index, count, bytes }: Part): Uint8Array | undefined {
    if (index >= count || count > MAX_FINAL_PARTS) {
      throw malformed('the last words have too many parts');
    }
    if (this.#parts.has(index)) return undefined;
    this.#parts.set(index, bytes);
    const parts = Array.from({ length: count }, (_, each) => this.#parts.get(each));
    return parts.every((part) => part !== undefined) ? joinBytes(parts) : undefined;
  }
}
