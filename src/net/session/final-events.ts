import type { LastWords } from './departures';
import { joinBytes, MAX_ARCHIVE_BYTES } from '../events/event-archive';
import { malformed } from '../wire/messages';
import { toGuest } from '../rollback/peer-protocol';

const PART_BYTES = 12_000;
const MAX_PARTS = Math.ceil(MAX_ARCHIVE_BYTES / PART_BYTES) + 1;
/** A host that has left cannot be asked again, so over an unreliable transport it sends copies. */
const COPIES = 8;
/** Fewer copies are sent of a long record, so that the messages fit a guest's inbox. */
const MAX_MESSAGES = 2 * MAX_PARTS;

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

/** The messages that carry a guest's last events, as the host leaves. */
export function writeLastWords(record: Uint8Array, isReliable: boolean): LastWords {
  const parts = split(record, PART_BYTES).map((part) => toGuest.write({ type: 'last', ...part }));
  const copies = isReliable ? 1 : Math.min(COPIES, Math.floor(MAX_MESSAGES / parts.length));
  // With a cursor of 0, no guest tries to come back for more.
  return {
    cursor: 0,
    bytes: record.length,
    messages: () => Array.from({ length: copies }, () => parts).flat(),
  };
}

/** Puts the host's last words together again. */
export class LastWordsReader {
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
