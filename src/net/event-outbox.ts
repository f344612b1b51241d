import type { Encoded } from './codec-list';
import type { LastWords } from './departures';
import { split } from './last-words';
import { fromServer } from './room-protocol';

/** The most bytes of events that may wait for one client. */
export const MAX_WAITING_EVENT_BYTES = 16 * 2 ** 20;
/** The bytes in a batch of last events, and the most by which a snapshot's batch outgrows its link. */
export const BATCH_BYTES = 2 ** 16;
/** The longest list that a message can hold. */
const MAX_BATCH_COUNT = 2 ** 16 - 1;
/**
 * The last events go in small parts, so that a narrow link never looks silent, but in about this
 * many at most, so that a wide one stays within the client's limit on messages.
 */
const LAST_PARTS = 64;
const MIN_PART_BYTES = 2048;

/** An event on its way to a room's clients. */
export interface Post {
  readonly tick: number;
  /** A `DatedEvent`. */
  readonly encoded: Encoded;
}

export interface EventBatch {
  /** How many of the seat's events came before these. */
  readonly eventsBefore: number;
  readonly events: readonly Encoded[];
  /** The tick of the first event that did not fit, if any. */
  readonly nextTick: number | undefined;
}

/** The events of one seat, numbered from 0, and kept until its client has acknowledged them. */
export class EventOutbox {
  /** How many have been acknowledged. */
  acknowledged = 0;
  /** The bytes of the events that are kept, and of all that there have been. */
  bytes = 0;
  totalBytes = 0;
  readonly #posts: Post[] = [];

  /** How many there have been. */
  get count(): number {
    return this.acknowledged + this.#posts.length;
  }

  add(post: Post): void {
    this.#posts.push(post);
    this.bytes += post.encoded.bytes.length;
    this.totalBytes += post.encoded.bytes.length;
  }

  acknowledge(count: number): void {
    if (count <= this.acknowledged) return;
    for (const { encoded } of this.#posts.splice(0, count - this.acknowledged)) {
      this.bytes -= encoded.bytes.length;
      this.acknowledged++;
    }
  }

  /** The events from that number on, or from the first that is kept, up to about `maxBytes`. */
  batch(from: number, maxBytes = BATCH_BYTES): EventBatch {
    const posts = this.#posts;
    const start = Math.min(Math.max(from - this.acknowledged, 0), posts.length);
    const end = Math.min(start + MAX_BATCH_COUNT, posts.length);
    const events: Encoded[] = [];
    let next = start;
    for (let room = maxBytes; next < end && room > 0; next++) {
      events.push(posts[next]!.encoded);
      room -= posts[next]!.encoded.bytes.length;
    }
    return { eventsBefore: this.acknowledged + start, events, nextTick: posts[next]?.tick };
  }

  /** @param sent - How many the present connection need not be sent again. */
  lastWords(sent: number): LastWords {
    return {
      cursor: this.count,
      bytes: this.bytes,
      messages: (cursor = sent) => {
        const messages: Uint8Array[] = [];
        const firstKept = this.acknowledged;
        const size = Math.max(MIN_PART_BYTES, Math.ceil(this.bytes / LAST_PARTS));
        for (let batch = this.batch(cursor); batch.events.length;) {
          const { eventsBefore, events } = batch;
          const whole = fromServer.write({ type: 'events', eventsBefore, events });
          for (const part of split(whole, size)) {
            messages.push(fromServer.write({ type: 'last', eventsBefore, firstKept, ...part }));
          }
          batch = this.batch(eventsBefore + events.length);
        }
        return messages;
      },
    };
  }
}
