import type { GameEvent } from '../../sim/definition';
import { type DatedEvent, type Events, MAX_BASELINES, type SnapshotMessage } from '../room';
import { patch } from '../wire';

/** A client's side of the snapshots: it applies deltas, and passes each event on once. */
export class SnapshotReader<Event extends GameEvent> {
  /** The newest snapshot's tick, and how many events have come: what the client acknowledges. */
  tick = 0;
  events: number;
  /** The views that the server may yet send a delta against, oldest first. */
  readonly #views = new Map<number, unknown>();

  /** @param events - How many events an earlier page has been told. */
  constructor(events: number) {
    this.events = events;
  }

  /** The whole view, or undefined for a snapshot that was overtaken. */
  read({ tick, base, data }: SnapshotMessage): unknown {
    const views = this.#views;
    if (tick <= this.tick || (base !== null && !views.has(base))) return undefined;
    const view = base === null ? data : patch(views.get(base), data);

    this.tick = tick;
    views.set(tick, view);
    for (const kept of views.keys()) {
      if (kept === base) continue;
      if (kept < (base ?? 0) || views.size > MAX_BASELINES + 2) views.delete(kept);
      else break;
    }
    return view;
  }

  /** The message's events that are new. */
  readEvents({ eventsBefore, events }: Events): DatedEvent<Event>[] {
    const fresh = events.slice(Math.max(this.events - eventsBefore, 0));
    this.events = Math.max(this.events, eventsBefore + events.length);
    return fresh as DatedEvent<Event>[];
  }
}
