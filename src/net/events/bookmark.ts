import type { GameEvent } from '../../sim/definition';
import { NetError } from '../transport';
import { encodeDated, type EventRecord, readRecord, writeRecord } from './event-record';

/** The most bytes of events in a token. The token is stored in each frame that reports an event. */
const MAX_UNVERIFIED_BYTES = 8192;

/** How far a player has read the events. A token carries it to the next page. */
export interface Bookmark {
  /** In a room, the number of events reported. Among peers, the tick of the latest event. */
  readonly cursor: number;
  /**
   * Among peers, the events reported since the last checksum that matched, as a record in base64.
   * The next page needs whole events, since it has to cancel any that turn out not to have
   * happened.
   */
  readonly unverified?: string | undefined;
}

/**
 * Makes a bookmark from the events reported past the verified tick. The oldest events count as
 * final if they do not fit.
 */
export function writeBookmark({ after, through, events }: EventRecord<GameEvent>): Bookmark {
  const newestFirst: { tick: number; bytes: Uint8Array }[] = [];
  for (let i = events.length - 1, freeBytes = MAX_UNVERIFIED_BYTES; i >= 0 && freeBytes >= 0; i--) {
    const dated = events[i]!;
    const bytes = encodeDated(dated);
    freeBytes -= bytes.length;
    if (freeBytes < 0) after = dated[0];
    else newestFirst.push({ tick: dated[0], bytes });
  }
  if (after >= through) return { cursor: through };

  const kept: Uint8Array[] = [];
  for (let entry; (entry = newestFirst.pop());) if (entry.tick > after) kept.push(entry.bytes);
  const record = writeRecord(after, through, kept);
  return { cursor: through, unverified: btoa(String.fromCharCode(...record)) };
}

/** Decodes a bookmark. Throws a `NetError` if the bookmark is damaged. */
export function readBookmark<Event extends GameEvent>(bookmark: Bookmark): EventRecord<Event> {
  const { cursor, unverified } = bookmark;
  if (unverified === undefined) return { after: cursor, through: cursor, events: [] };
  try {
    return readRecord(Uint8Array.from(atob(unverified), (letter) => letter.charCodeAt(0)));
  } catch (cause) {
    const message = 'rollback: the token is damaged. Store all of it, as seat$ gives it';
    throw new NetError('token', message, { cause });
  }
}
