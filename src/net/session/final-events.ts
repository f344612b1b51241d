import { joinBytes, MAX_ARCHIVE_BYTES } from '../events';
import { malformed } from '../wire';

export const PART_BYTES = 12_000;
export const MAX_PARTS = Math.ceil(MAX_ARCHIVE_BYTES / PART_BYTES) + 1;

export interface Part {
  readonly index: number;
  readonly count: number;
  readonly bytes: Uint8Array;
}

/** Cuts bytes into parts of that size. */
export function split(whole: Uint8Array, size: number): Part[] {
  const count = Math.ceil(whole.length / size);
  return Array.from({ length: count }, (_, index) => ({
    index,
    count,
    bytes: whole.subarray(index * size, (index + 1) * size),
  }));
}

/** Puts the host's last words together again. */
export class FinalEventsReader {
  readonly #parts = new Map<number, Uint8Array>();

  /** Gives the record once, with the part that completes it. */
  read({ index, count, bytes }: Part): Uint8Array | undefined {
    if (index >= count || count > MAX_PARTS) throw malformed('the last words have too many parts');
    if (this.#parts.has(index)) return undefined;
    this.#parts.set(index, bytes);
    const parts = Array.from({ length: count }, (_, each) => this.#parts.get(each));
    return parts.every((part) => part !== undefined) ? joinBytes(parts) : undefined;
  }
}
