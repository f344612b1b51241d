import { type FinalEvents, split } from '../session';
import type { Encoded } from '../wire';
import { fromServer, lastBatch } from './room-protocol';

/** The most bytes of events that may wait for one client. */
export const MAX_WAITING_EVENT_BYTES = 16 * 2 ** 20;
/** The bytes in a batch of last events. */
const LAST_BATCH_BYTES = 2 ** 16;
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
  /** How many of these, from the first on, an earlier page may have been told. Undefined for none. */
  readonly doubtful: number | undefined;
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
  /** How many have been sent, on any connection. */
  #sent = 0;
  /** How many had been sent when the player last came back without a token. */
  #doubtedBefore = 0;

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

  /**
   * Notes that the player has come back without saying how far they had read. An event that was sent
   * and not acknowledged may have been lost, or else only its acknowledgement was.
   */
  doubtSent(): void {
    this.#doubtedBefore = this.#sent;
  }

  /** Gives the events to send: from that number on, or the first that is kept, up to about `maxBytes`. */
  send(from: number, maxBytes: number): EventBatch {
    const posts = this.#posts;
    const start = Math.min(Math.max(from - this.acknowledged, 0), posts.length);
    const end = Math.min(start + MAX_BATCH_COUNT, posts.length);
    const events: Encoded[] = [];
    let next = start;
    for (let room = maxBytes; next < end && room > 0; next++) {
      events.push(posts[next]!.encoded);
      room -= posts[next]!.encoded.bytes.length;
    }
    const eventsBefore = this.acknowledged + start;
    this.#sent = Math.max(this.#sent, eventsBefore + events.length);
    const doubtful = Math.min(Math.max(this.#doubtedBefore - eventsBefore, 0), events.length);
    return { eventsBefore, events, doubtful: doubtful || undefined, nextTick: posts[next]?.tick };
  }

  /** @param sent - How many the present connection need not be sent again. */
  lastWords(sent: number): FinalEvents {
    return {
      cursor: this.count,
      bytes: this.bytes,
      messages: (cursor = sent) => {
        const messages: Uint8Array[] = [];
        const firstKept = this.acknowledged;
        const size = Math.max(MIN_PART_BYTES, Math.ceil(this.bytes / LAST_PARTS));
        for (let batch = this.send(cursor, LAST_BATCH_BYTES); batch.events.length;) {
          const { eventsBefore, events } = batch;
          const whole = lastBatch.write({ type: 'events', ...batch });
          for (const part of split(whole, size)) {
            messages.push(fromServer.write({ type: 'last', eventsBefore, firstKept, ...part }));
          }
          batch = this.send(eventsBefore + events.length, LAST_BATCH_BYTES);
        }
        return messages;
      },
    };
  }
}
