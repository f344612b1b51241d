import type { LastWords } from './departures';
import { joinBytes, MAX_ARCHIVE_BYTES } from './event-archive';
import { malformed } from './messages';
import { type LastPart, toGuest } from './peer-protocol';

const PART_BYTES = 12_000;
const MAX_PARTS = Math.ceil(MAX_ARCHIVE_BYTES / PART_BYTES) + 1;
/** A host that has left cannot be asked again, so over an unreliable transport it sends copies. */
const COPIES = 8;
/** Fewer copies are sent of a long record, so that the messages fit a guest's inbox. */
const MAX_MESSAGES = 2 * MAX_PARTS;

/** The messages that carry a guest's last events, as the host leaves. */
export function writeLastWords(record: Uint8Array, isReliable: boolean): LastWords {
  const count = Math.ceil(record.length / PART_BYTES);
  const parts = Array.from({ length: count }, (_, index) => {
    const bytes = record.subarray(index * PART_BYTES, (index + 1) * PART_BYTES);
    return toGuest.write({ type: 'last', index, count, bytes });
  });
  const copies = isReliable ? 1 : Math.min(COPIES, Math.floor(MAX_MESSAGES / count));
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
  read({ index, count, bytes }: LastPart): Uint8Array | undefined {
    if (index >= count || count > MAX_PARTS) throw malformed('the last words have too many parts');
    if (this.#parts.has(index)) return undefined;
    this.#parts.set(index, bytes);
    const parts = Array.from({ length: count }, (_, each) => this.#parts.get(each));
    return parts.every((part) => part !== undefined) ? joinBytes(parts) : undefined;
  }
}
