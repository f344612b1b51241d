import type { GameEvent } from '../../sim/definition';
import type { CheckedRules } from '../../sim/replication';
import {
  type ChunkMessage,
  type DatedEvent,
  type EventFields,
  MAX_BASELINES,
  MAX_CHUNK_BYTES,
  MAX_CHUNKS_AHEAD,
  type SnapshotMessage,
} from '../room';
import { type DownloadProgress, MAX_SNAPSHOT_BYTES } from '../session';
import { readItems, type ReceivedItems } from '../snapshots';
import { limitError } from '../transport';
import { malformed, patch } from '../wire';

/** A snapshot with its deltas applied. */
export interface ReceivedView {
  readonly data: unknown;
  /** Undefined for a game without `replicate`. */
  readonly items: ReceivedItems | undefined;
}

const NO_BYTES = /* @__PURE__ */ new Uint8Array();

/** A client's side of the snapshots: it applies deltas, and passes each event on once. */
export class SnapshotReader<Event extends GameEvent> {
  /** The newest snapshot's tick, and how many events have come. The client acknowledges both. */
  tick = 0;
  events: number;
  /** The latest tick whose overdue changes have come. */
  completed = 0;
  /** The views that the server may yet send a delta against, oldest first. */
  readonly #views = new Map<number, ReceivedView>();

  /**
   * @param events - How many of the seat's events an earlier page has reported.
   * @param rules - The game's `replicate`, if it has one.
   */
  constructor(
    events: number,
    private readonly rules?: readonly CheckedRules[],
  ) {
    this.events = events;
  }

  /** Returns the whole view, or undefined for a snapshot that was overtaken. */
  read({ tick, base, data, items = NO_BYTES }: SnapshotMessage): ReceivedView | undefined {
    const views = this.#views;
    if (tick <= this.tick || (base !== null && !views.has(base))) return undefined;
    const from = base === null ? undefined : views.get(base);
    const view = {
      data: from ? patch(from.data, data) : data,
      items: this.rules && readItems(this.rules, from?.items, items),
    };

    this.tick = tick;
    views.set(tick, view);
    for (const kept of views.keys()) {
      if (kept === base) continue;
      if (kept < (base ?? 0) || views.size > MAX_BASELINES + 2) views.delete(kept);
      else break;
    }
    return view;
  }

  /** Returns the newest view with the changes that waited in it, the first time that those come. */
  readOverdue({
    tick,
    overdue,
  }: SnapshotMessage): { data: unknown; items: ReceivedItems } | undefined {
    const view = this.#views.get(tick);
    if (!overdue || !view || !this.rules || tick !== this.tick || tick === this.completed)
      return undefined;
    this.completed = tick;
    return { data: view.data, items: readItems(this.rules, view.items, overdue) };
  }

  /** Returns those of a message's events that have not been read before. */
  readEvents({ eventsBefore, events }: EventFields): DatedEvent<Event>[] {
    const fresh = events.slice(Math.max(this.events - eventsBefore, 0));
    this.events = Math.max(this.events, eventsBefore + events.length);
    return fresh as DatedEvent<Event>[];
  }
}

/** Reassembles one connection's chunks into the snapshot messages that they were cut from. */
export class ChunkReader {
  /** How many chunks have come without a gap: what the client acknowledges. */
  count = 0;
  /** The chunks that have overtaken a missing one, by index. */
  readonly #early = new Map<number, ChunkMessage>();
  #message: { readonly bytes: Uint8Array; received: number } | undefined;

  constructor(private readonly onProgress: (progress: DownloadProgress) => void) {}

  /** Bit n is set if the chunk `count + n` has come. */
  get laterChunks(): number {
    let bits = 0;
    for (const index of this.#early.keys()) bits |= 1 << (index - this.count);
    return bits;
  }

  /** Returns the messages that this chunk completes. */
  read(chunk: ChunkMessage): Uint8Array[] {
    const { index } = chunk;
    if (index < this.count || index >= this.count + MAX_CHUNKS_AHEAD) return [];
    if (chunk.bytes.length > MAX_CHUNK_BYTES) throw malformed('a chunk is too long');
    this.#early.set(index, chunk);

    const complete: Uint8Array[] = [];
    for (let next; (next = this.#early.get(this.count));) {
      this.#early.delete(this.count++);
      const message = this.#append(next);
      if (message) complete.push(message);
    }
    return complete;
  }

  #append({ total, bytes }: ChunkMessage): Uint8Array | undefined {
    if (total > MAX_SNAPSHOT_BYTES) {
      throw limitError(
        `predict: a snapshot has ${total} bytes`,
        'on snapshots',
        MAX_SNAPSHOT_BYTES,
      );
    }
    const message = (this.#message ??= { bytes: new Uint8Array(total), received: 0 });
    if (total !== message.bytes.length || message.received + bytes.length > total) {
      throw malformed('a chunk does not fit its snapshot');
    }
    message.bytes.set(bytes, message.received);
    message.received += bytes.length;
    this.onProgress({ received: message.received, total });
    if (message.received < total) return undefined;
    this.#message = undefined;
    return message.bytes;
  }
}
