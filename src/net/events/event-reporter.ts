import type { GameEvent } from '../../sim/definition';
import type { EventReport } from '../../sim/drivers';
import { type Bookmark, writeBookmark } from './bookmark';
import { type FormerSeat, isRecipientOf } from './event-archive';
import { EventReconciler, LATE_EVENT_SECONDS } from './event-reconciler';
import { type DatedEvent, encodeDated, type EventRecord } from './event-record';

/**
 * Reports the match's events to one peer's player, so that they add up to the host's events.
 *
 * A guest confirms the events of its own run, which a desync may prove wrong. So the reporter keeps
 * the events since the last checksum that matched, and compares them with the host's record. The
 * token carries those events over a reload, and the next page compares them with its own run.
 *
 *     ticks   1 ... 60 ... 120 ... 135 ....... 140
 *                   ^ verified     ^ reported  ^ predicted
 */
export class EventReporter<Event extends GameEvent> {
  /** The first tick that this player played in its seat, or null until there is one. */
  since: number | null = null;
  formerSeats: readonly FormerSeat[] = [];
  /** The match's tick, as far as this peer knows. Events from long before that tick are `late`. */
  presentTick = 0;
  /** The events reported up to this tick are final. */
  verifiedTick = 0;

  readonly #reconciler: EventReconciler<Event>;
  /** The last tick whose events have been confirmed. */
  #reportedTick = 0;
  /** The tick of the latest event that was confirmed. A reload goes on from there. */
  #cursor = 0;
  #unverified: DatedEvent<Event>[] = [];
  /** The cached bookmark, or undefined if it is out of date. */
  #bookmark: Bookmark | undefined;
  /** The true events past `after`, gathered while the reported ticks are run again. */
  #review: { readonly after: number; readonly events: DatedEvent<Event>[] } | undefined;

  constructor(
    private readonly hz: number,
    readonly seat: number,
    emit: (report: EventReport<Event>) => void,
  ) {
    this.#reconciler = new EventReconciler(hz, emit);
  }

  get bookmark(): Bookmark {
    return (this.#bookmark ??= writeBookmark({
      after: this.verifiedTick,
      through: this.#cursor,
      events: this.#unverified,
    }));
  }

  /** Goes on from a bookmark. The unverified events are reviewed as their ticks are run again. */
  resume({ after, through, events }: EventRecord<Event>): void {
    this.verifiedTick = after;
    this.#cursor = this.#reportedTick = through;
    this.#unverified = [...events];
    if (after < through) this.#review = { after, events: [] };
  }

  predict(tick: number, events: readonly Event[]): void {
    if (tick <= this.#reportedTick) return;
    for (const event of events) {
      if (this.#isForPlayer(tick, event)) this.#reconciler.predict(tick, event, this.#isLate(tick));
    }
  }

  /** Takes the events of each confirmed tick, in order. After `adopt`, ticks may come again. */
  confirm(tick: number, events: readonly Event[]): void {
    if (tick > this.#reportedTick) {
      this.#reportedTick = tick;
      for (const event of events) if (this.#isForPlayer(tick, event)) this.#confirm([tick, event]);
      return this.#reconciler.settle(tick);
    }
    const review = this.#review;
    if (!review || tick <= review.after) return;
    for (const event of events) {
      if (this.#isForPlayer(tick, event)) review.events.push([tick, event]);
    }
    if (tick === this.#reportedTick) this.#finishReview();
  }

  /** Records that this peer's state matched the host's at `tick`. */
  verify(tick: number): void {
    // Until a review ends, the reported events are those of another run.
    if (tick <= this.verifiedTick || this.#review) return;
    this.verifiedTick = tick;
    this.#bookmark = undefined;
    if (this.#unverified.length) this.#unverified = this.#unverified.filter(([at]) => at > tick);
  }

  /** Takes the host's record up to a snapshot. The later ticks are about to be run again. */
  adopt(record: EventRecord<Event>): void {
    const after = Math.max(record.after, this.verifiedTick);
    this.#review = { after, events: record.events.filter(([tick]) => tick > after) };
    this.presentTick = Math.max(this.presentTick, record.through);
    this.#reportedTick = Math.max(this.#reportedTick, record.through);
    if (Math.max(after, record.through) >= this.#reportedTick) this.#finishReview();
  }

  /** Takes the host's record up to the end of the match, after which nothing happened. */
  conclude(record: EventRecord<Event>): void {
    this.#reportedTick = Math.min(this.#reportedTick, record.through);
    this.adopt(record);
    this.#reportedTick = Infinity;
  }

  /** Cancels every prediction, since nothing more will be confirmed. */
  end(): void {
    this.#reconciler.cancelPending();
  }

  /**
   * Makes the reported events equal to the true events, in the same order. A true event is also
   * cancelled, and confirmed again, if an earlier event is missing.
   *
   *     reported   a  x  b     d
   *     happened   a     b  c  d     cancel d and x, then confirm c and d
   */
  #finishReview(): void {
    const { after, events } = this.#review!;
    this.#review = undefined;
    const standing: DatedEvent<Event>[] = [];
    const wrong: DatedEvent<Event>[] = [];
    let matched = 0;
    for (const dated of this.#unverified) {
      const next = events[matched];
      if (dated[0] <= after) standing.push(dated);
      else if (!next || identify(next) !== identify(dated)) wrong.push(dated);
      else {
        standing.push(dated);
        matched++;
      }
    }
    this.#unverified = standing;
    this.#bookmark = undefined;

    const cancelled = new Set(wrong.map(identify));
    for (let dated; (dated = wrong.pop());) this.#reconciler.revoke(...dated);
    for (const dated of events.slice(matched)) {
      this.#confirm(dated, cancelled.size > 0 && cancelled.has(identify(dated)));
    }
    this.#reconciler.settle(this.#reportedTick);
  }

  /**
   * @param isRepeat - Whether the event was reported before. A repeat is `late`, so it makes no
   * sound.
   */
  #confirm(dated: DatedEvent<Event>, isRepeat = false): void {
    const [tick, event] = dated;
    this.#unverified.push(dated);
    this.#cursor = Math.max(this.#cursor, tick);
    this.#bookmark = undefined;
    this.#reconciler.confirm(tick, event, isRepeat || this.#isLate(tick));
  }

  #isForPlayer(tick: number, { audience }: Event): boolean {
    return isRecipientOf(this, tick, audience);
  }

  #isLate(tick: number): boolean {
    return tick < this.presentTick - LATE_EVENT_SECONDS * this.hz;
  }
}

/** Returns a key that is equal for two events with the same tick and data. */
function identify(dated: DatedEvent<GameEvent>): string {
  return encodeDated(dated).join();
}
