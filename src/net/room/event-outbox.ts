import { type FinalEvents, splitIntoParts } from '../session';
import type { Encoded } from '../wire';
import { fromServer, lastBatch } from './room-protocol';

/** The most bytes of events that may wait for one client. */
export const MAX_WAITING_EVENT_BYTES = 16 * 2 ** 20;
/** The bytes in a batch of last events. */
const LAST_BATCH_BYTES = 2 ** 16;
/** The longest list that a message can hold. */
const MAX_BATCH_EVENTS = 2 ** 16 - 1;
/**
 * The last events go in small parts, so that a narrow link never looks silent, but in about this
 * many at most, so that a wide one stays within the client's limit on messages.
 */
const MAX_LAST_PARTS = 64;
const MIN_PART_BYTES = 2048;
/** A client's cursor is cut to this, so that the numbers after it can still be counted. */
const MAX_CURSOR = 2 ** 48;

/** An event on its way to a room's clients. */
export interface QueuedEvent {
  readonly tick: number;
  /** The event as an encoded `DatedEvent`, shared by all clients. */
  readonly encoded: Encoded;
}

export interface EventBatch {
  /** How many of the seat's events precede this batch. */
  readonly eventsBefore: number;
  readonly events: readonly Encoded[];
  /**
   * How many events at the start of the batch an earlier page may have reported. Undefined for
   * none.
   */
  readonly doubtful: number | undefined;
  /** The tick of the first event that did not fit, if any. */
  readonly nextTick: number | undefined;
}

/** Where a saved room's history ends: how many events a seat had by then, and the save's tick. */
export interface SavePoint {
  readonly count: number;
  readonly tick: number;
}

/** What an outbox needs to go on in a restored room. */
export interface SavedOutbox {
  readonly acknowledged: number;
  readonly events: readonly QueuedEvent[];
  readonly savePoint: SavePoint;
}

/** The events of one seat, numbered from 0, and kept until its client has acknowledged them. */
export class EventOutbox {
  /** How many events the client has acknowledged. */
  acknowledged = 0;
  /** The bytes of the unacknowledged events, and of all events ever added. */
  bytes = 0;
  totalBytes = 0;
  readonly #queue: QueuedEvent[] = [];
  /** How many events have been sent, on any connection. */
  #sentCount = 0;
  /** How many events had been sent when the player last came back without a token. */
  #doubtfulCount = 0;
  /** The point that the room was restored from, and how far the client has since come back. */
  #restored: (SavePoint & { stage: 'away' | 'greeted' | 'answered' }) | undefined;

  /** The tick after which the client may have been told events that the room has since lost. */
  get restoredTick(): number | undefined {
    return this.#restored?.tick;
  }

  /** How many events have ever been added. */
  get count(): number {
    return this.acknowledged + this.#queue.length;
  }

  add(event: QueuedEvent): void {
    this.#queue.push(event);
    this.bytes += event.encoded.bytes.length;
    this.totalBytes += event.encoded.bytes.length;
  }

  acknowledge(count: number): void {
    if (this.#restored) this.#restored.stage = 'answered';
    this.#dropBefore(count);
  }

  /** @param tick - The room's present tick. */
  save(tick: number): SavedOutbox {
    const restored = this.#restored;
    // A client that has not been heard since the last restore may still hold that older history.
    const savePoint =
      restored && restored.stage !== 'answered'
        ? { count: restored.count, tick: restored.tick }
        : { count: this.count, tick };
    return { acknowledged: this.acknowledged, events: [...this.#queue], savePoint };
  }

  restore({ acknowledged, events, savePoint }: SavedOutbox): void {
    this.acknowledged = acknowledged;
    for (const event of events) this.add(event);
    this.#sentCount = this.count;
    this.#restored = { ...savePoint, stage: 'away' };
  }

  /**
   * Takes the cursor of a client that says hello. After a restore from an older save, the client
   * has read events that the room has lost, and the events since the restore are numbered past them.
   *
   *     saved   0 1 2 | a b        the client has read 0 to 4
   *     then          | a = 5, b = 6
   */
  rejoin(cursor: number): void {
    const restored = this.#restored;
    if (restored?.stage !== 'away') return;
    const count = Math.min(Math.max(cursor, restored.count), MAX_CURSOR);
    this.#restored = { tick: restored.tick, count, stage: 'greeted' };
    if (count === restored.count) return;
    this.#dropBefore(restored.count);
    this.acknowledged = count;
  }

  #dropBefore(count: number): void {
    if (count <= this.acknowledged) return;
    for (const { encoded } of this.#queue.splice(0, count - this.acknowledged)) {
      this.bytes -= encoded.bytes.length;
      this.acknowledged++;
    }
  }

  /**
   * Notes that the player has come back without saying how far they had read. An event that was
   * sent and not acknowledged may have been lost, or else only its acknowledgement was.
   */
  markSentAsDoubtful(): void {
    this.#doubtfulCount = this.#sentCount;
  }

  /**
   * Returns about `maxBytes` of events from number `from` on, and counts them as sent. Acknowledged
   * events are skipped.
   */
  takeBatch(from: number, maxBytes: number): EventBatch {
    const queue = this.#queue;
    const start = Math.min(Math.max(from - this.acknowledged, 0), queue.length);
    const end = Math.min(start + MAX_BATCH_EVENTS, queue.length);
    const events: Encoded[] = [];
    let next = start;
    for (let bytesLeft = maxBytes; next < end && bytesLeft > 0; next++) {
      events.push(queue[next]!.encoded);
      bytesLeft -= queue[next]!.encoded.bytes.length;
    }
    const eventsBefore = this.acknowledged + start;
    this.#sentCount = Math.max(this.#sentCount, eventsBefore + events.length);
    const doubtful = Math.min(Math.max(this.#doubtfulCount - eventsBefore, 0), events.length);
    return { eventsBefore, events, doubtful: doubtful || undefined, nextTick: queue[next]?.tick };
  }

  /**
   * Returns the events that the client still lacks when the room ends.
   *
   * @param sent - How many events the present connection need not be sent again.
   */
  lastWords(sent: number): FinalEvents {
    const count = (): number => this.count;
    return {
      get cursor() {
        return count();
      },
      bytes: this.bytes,
      messages: (cursor = sent) => {
        this.rejoin(cursor);
        const messages: Uint8Array[] = [];
        const firstKept = this.acknowledged;
        const size = Math.max(MIN_PART_BYTES, Math.ceil(this.bytes / MAX_LAST_PARTS));
        for (let batch = this.takeBatch(cursor, LAST_BATCH_BYTES); batch.events.length;) {
          const { eventsBefore, events } = batch;
          const whole = lastBatch.write({ type: 'events', ...batch });
          for (const part of splitIntoParts(whole, size)) {
            messages.push(fromServer.write({ type: 'last', eventsBefore, firstKept, ...part }));
          }
          batch = this.takeBatch(eventsBefore + events.length, LAST_BATCH_BYTES);
        }
        return messages;
      },
    };
  }
}
