import type { GameEvent } from '../../sim/definition';
import { decode, Encoded, isTick, malformed } from '../wire';

/** The most bytes of events that a host keeps for its guests: about 100,000 small ones. */
export const MAX_ARCHIVE_BYTES = 4 * 2 ** 20;

/** MessagePack's mark for a list whose length follows in four bytes. */
const LIST_32 = 0xdd;

export type DatedEvent<Event extends GameEvent> = readonly [tick: number, event: Event];

/** All that the host confirmed for one player, in the ticks past `after` and up to `through`. */
export interface EventRecord<Event extends GameEvent> {
  readonly after: number;
  readonly through: number;
  readonly events: readonly DatedEvent<Event>[];
}

/** A seat that a player has lost, with the first and last ticks in which it was theirs. */
export type FormerSeat = readonly [seat: number, since: number, until: number];

/** A player, as far as an event's `audience` is concerned. */
export interface Listener {
  readonly seat: number;
  /** The first tick that this player played in the seat, or null until there is one. */
  readonly since: number | null;
  /** The seats that this player held earlier in the match, and lost by staying away. */
  readonly formerSeats: readonly FormerSeat[];
}

/** Whether a player is told of an event. What was meant for a seat's earlier holder is not told. */
export function isToldTo(
  { seat, since, formerSeats }: Listener,
  tick: number,
  audience: GameEvent['audience'],
): boolean {
  if (!audience || (since !== null && tick >= since && audience.includes(seat))) return true;
  return formerSeats.some(
    ([former, first, last]) => tick >= first && tick <= last && audience.includes(former),
  );
}

/** An event and its tick, as they are sent. Fields that are not plain data cannot be, and are left out. */
export function encodeDated([tick, event]: DatedEvent<GameEvent>): Uint8Array {
  const attempt = (fields: object): Uint8Array | undefined => {
    try {
      return new Encoded([tick, fields]).bytes;
    } catch {
      return undefined;
    }
  };
  const plainFields = (): object =>
    Object.fromEntries(Object.entries(event).filter(([name, value]) => attempt({ [name]: value })));
  return attempt(event) ?? attempt({ ...plainFields(), type: event.type, key: event.key })!;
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
  /** The index of the oldest entry that is kept. Those before it are removed in bulk. */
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

  /** One player's `EventRecord`, for `readRecord`. It starts later if the older events are gone. */
  write(listener: Listener, wantedAfter: number, through: number): Uint8Array {
    const after = Math.max(wantedAfter, this.forgottenTick);
    const events: Uint8Array[] = [];
    for (const { tick, audience, bytes } of this.#entries) {
      if (tick > after && tick <= through && isToldTo(listener, tick, audience)) events.push(bytes);
    }
    return writeRecord(after, through, events);
  }
}

/** An `EventRecord` as bytes. Each of its events comes from `encodeDated`. */
export function writeRecord(
  after: number,
  through: number,
  events: readonly Uint8Array[],
): Uint8Array {
  const header = Uint8Array.of(LIST_32, 0, 0, 0, 0);
  new DataView(header.buffer).setUint32(1, 1 + events.length);
  return joinBytes([header, new Encoded([after, through]).bytes, ...events]);
}

/** Reads what `writeRecord` gave, or throws a `NetError`. */
export function readRecord<Event extends GameEvent>(bytes: Uint8Array): EventRecord<Event> {
  const list = decode(bytes);
  if (Array.isArray(list) && list.every(Array.isArray)) {
    const [[after, through] = [], ...events] = list as unknown[][];
    if (isTick(after) && isTick(through) && events.every(isDated)) {
      return { after, through, events: events as unknown as DatedEvent<Event>[] };
    }
  }
  throw malformed("the host's events are not a list of ticks and events");
}

function isDated([tick, event]: unknown[]): boolean {
  const { type, key, audience = [] } = (event ?? {}) as Partial<GameEvent>;
  const hasKey = typeof key === 'string' || typeof key === 'number';
  return isTick(tick) && typeof type === 'string' && hasKey && Array.isArray(audience);
}

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}
