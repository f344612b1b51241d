import type { GameEvent } from '../../sim/definition';
import { NetError } from '../transport';
import { encodeDated, type EventRecord, readRecord, writeRecord } from './event-archive';

/** The most bytes of events in a token, which is stored in each frame that tells one. */
const MAX_UNVERIFIED_BYTES = 8192;

/** How far a player has read the events. A token carries it to the next page. */
export interface Bookmark {
  /** For a room, the number of events told. Among peers, the tick of the latest. */
  readonly cursor: number;
  /**
   * Among peers, the events told since the last checksum that matched, as a record in base64. The
   * next page needs them whole, since it has to cancel them if they turn out not to have happened.
   */
  readonly unverified?: string | undefined;
}

/** The bookmark for what was told past the verified tick. Events that do not fit count as final. */
export function writeBookmark({ after, through, events }: EventRecord<GameEvent>): Bookmark {
  const newestFirst: { tick: number; bytes: Uint8Array }[] = [];
  for (let i = events.length - 1, room = MAX_UNVERIFIED_BYTES; i >= 0 && room >= 0; i--) {
    const dated = events[i]!;
    const bytes = encodeDated(dated);
    room -= bytes.length;
    if (room < 0) after = dated[0];
    else newestFirst.push({ tick: dated[0], bytes });
  }
  if (after >= through) return { cursor: through };

  const kept: Uint8Array[] = [];
  for (let entry; (entry = newestFirst.pop());) if (entry.tick > after) kept.push(entry.bytes);
  const record = writeRecord(after, through, kept);
  return { cursor: through, unverified: btoa(String.fromCharCode(...record)) };
}

/** Reads what `writeBookmark` gave, or throws a `NetError`. */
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
