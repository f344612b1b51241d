import type { GameEvent } from '../../sim/definition';
import { decode, Encoded, isTick, joinBytes, malformed } from '../wire';

/** MessagePack's mark for a list whose length follows in four bytes. */
const LIST_32 = 0xdd;

export type DatedEvent<Event extends GameEvent> = readonly [tick: number, event: Event];

/**
 * The events that the host confirmed for one player, in the ticks past `after` and up to `through`.
 */
export interface EventRecord<Event extends GameEvent> {
  readonly after: number;
  readonly through: number;
  readonly events: readonly DatedEvent<Event>[];
}

/**
 * Encodes an event with its tick. Fields that are not plain data cannot be sent, and are left out.
 */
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

/** Encodes an `EventRecord` whose events `encodeDated` has already encoded. */
export function writeRecord(
  after: number,
  through: number,
  events: readonly Uint8Array[],
): Uint8Array {
  const header = Uint8Array.of(LIST_32, 0, 0, 0, 0);
  new DataView(header.buffer).setUint32(1, 1 + events.length);
  return joinBytes([header, new Encoded([after, through]).bytes, ...events]);
}

/** Decodes an `EventRecord`. Throws a `NetError` if the bytes are anything else. */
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
