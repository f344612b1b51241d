import { type GameEvent, MAX_SEATS } from '../../sim/definition';
import { encodeDated, writeRecord } from './event-record';

/** The most bytes of events that a host keeps for its guests: about 80,000 small ones. */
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

// An entry is its size (4 bytes), its tick (8), the size of its audience (1), those seats, and the
// event.
const TICK_OFFSET = 4;
const AUDIENCE_OFFSET = 12;
const HEADER_BYTES = 13;
/** The size of the audience of an event that is for everyone. */
const EVERYONE = 255;
/** Room past the limit, so that the entries are moved to the front only now and then. */
const SLACK_BYTES = MAX_ARCHIVE_BYTES / 8;

/**
 * The host's confirmed events, kept for guests that skip ticks or run them wrongly. The entries
 * share one buffer, since an object for each would take ten times the memory of a small event.
 */
export class EventArchive {
  /** The tick of the newest event that has been dropped to make room. */
  forgottenTick = 0;
  readonly #bytes = new Uint8Array(MAX_ARCHIVE_BYTES + SLACK_BYTES);
  readonly #view = new DataView(this.#bytes.buffer);
  /** Where the oldest entry starts, and where the newest ends. */
  #start = 0;
  #end = 0;

  add(tick: number, event: GameEvent): void {
    const encoded = encodeDated([tick, event]);
    const seats = [...new Set(event.audience)].filter(
      (seat) => Number.isInteger(seat) && seat >= 0 && seat < MAX_SEATS,
    );
    const size = HEADER_BYTES + seats.length + encoded.length;
    this.#makeRoom(size);
    if (size > MAX_ARCHIVE_BYTES) {
      this.forgottenTick = tick;
      return;
    }
    const at = this.#end;
    this.#view.setUint32(at, size);
    this.#view.setFloat64(at + TICK_OFFSET, tick);
    this.#view.setUint8(at + AUDIENCE_OFFSET, event.audience ? seats.length : EVERYONE);
    this.#bytes.set(seats, at + HEADER_BYTES);
    this.#bytes.set(encoded, at + HEADER_BYTES + seats.length);
    this.#end += size;
  }

  /**
   * Encodes one player's `EventRecord`. The record starts later than asked if older events are
   * gone.
   */
  write(recipient: Recipient, wantedAfter: number, through: number): Uint8Array {
    const after = Math.max(wantedAfter, this.forgottenTick);
    const events: Uint8Array[] = [];
    for (let at = this.#start, next: number; at < this.#end; at = next) {
      next = at + this.#view.getUint32(at);
      const tick = this.#view.getFloat64(at + TICK_OFFSET);
      if (tick <= after || tick > through) continue;
      const count = this.#view.getUint8(at + AUDIENCE_OFFSET);
      const eventAt = at + HEADER_BYTES + (count === EVERYONE ? 0 : count);
      const audience =
        count === EVERYONE ? undefined : [...this.#bytes.subarray(at + HEADER_BYTES, eventAt)];
      if (isRecipientOf(recipient, tick, audience))
        events.push(this.#bytes.subarray(eventAt, next));
    }
    return writeRecord(after, through, events);
  }

  /** Drops the oldest entries until one more of this size fits, or none is left. */
  #makeRoom(size: number): void {
    while (this.#start < this.#end && this.#end - this.#start + size > MAX_ARCHIVE_BYTES) {
      this.forgottenTick = this.#view.getFloat64(this.#start + TICK_OFFSET);
      this.#start += this.#view.getUint32(this.#start);
    }
    if (this.#end + size <= this.#bytes.length) return;
    this.#bytes.copyWithin(0, this.#start, this.#end);
    this.#end -= this.#start;
    this.#start = 0;
  }
}
