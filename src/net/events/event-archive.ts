import type { GameEvent } from '../../sim/definition';
import { encodeDated, writeRecord } from './event-record';

/** The most bytes of events that a host keeps for its guests: about 100,000 small ones. */
export const MAX_ARCHIVE_BYTES = 4 * 2 ** 20;

/** A seat that a player has lost, with the first and last ticks in which it was theirs. */
export interface FormerSeat {
  readonly seat: number;
  readonly since: number;
  readonly until: number;
}

/** A player, as far as an event's `audience` is concerned. */
export interface Recipient {
  readonly seat: number;
  /** The first tick that this player played in the seat, or null until there is one. */
  readonly since: number | null;
  /** The seats that this player held earlier in the match, and lost by staying away. */
  readonly formerSeats: readonly FormerSeat[];
}

/**
 * Whether an event is for this player. A private event is for whoever held the seat at its tick.
 */
export function isRecipientOf(
  { seat, since, formerSeats }: Recipient,
  tick: number,
  audience: GameEvent['audience'],
): boolean {
  if (!audience || (since !== null && tick >= since && audience.includes(seat))) return true;
  return formerSeats.some(
    (former) => tick >= former.since && tick <= former.until && audience.includes(former.seat),
  );
}

interface Entry {
  readonly tick: number;
  readonly audience: GameEvent['audience'];
  readonly bytes: Uint8Array;
}

/** The host's confirmed events, kept for guests that skip ticks or run them wrongly. */
export class EventArchive {
  /** The tick of the newest event that has been dropped to make room. */
  forgottenTick = 0;
  readonly #entries: Entry[] = [];
  /** The index of the oldest entry that is kept. Earlier entries are removed in bulk. */
  #start = 0;
  #bytes = 0;

  add(tick: number, event: GameEvent): void {
    const bytes = encodeDated([tick, event]);
    this.#entries.push({ tick, audience: event.audience?.slice(), bytes });
    this.#bytes += bytes.length;
    while (this.#bytes > MAX_ARCHIVE_BYTES) {
      const oldest = this.#entries[this.#start++]!;
      this.#bytes -= oldest.bytes.length;
      this.forgottenTick = oldest.tick;
    }
    if (this.#start > this.#entries.length / 8) {
      this.#entries.splice(0, this.#start);
      this.#start = 0;
    }
  }

  /**
   * Encodes one player's `EventRecord`. The record starts later than asked if older events are
   * gone.
   */
  write(recipient: Recipient, wantedAfter: number, through: number): Uint8Array {
    const after = Math.max(wantedAfter, this.forgottenTick);
    const events: Uint8Array[] = [];
    for (const { tick, audience, bytes } of this.#entries) {
      if (tick > after && tick <= through && isRecipientOf(recipient, tick, audience)) {
        events.push(bytes);
      }
    }
    return writeRecord(after, through, events);
  }
}
