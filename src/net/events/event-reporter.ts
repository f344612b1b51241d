import type { GameEvent } from '../../sim/definition';
import type { EventReport } from '../../sim/drivers';
import { type Bookmark, writeBookmark } from './bookmark';
import {
  type DatedEvent,
  encodeDated,
  type EventRecord,
  type FormerSeat,
  isToldTo,
} from './event-archive';
import { EventReconciler, LATE_EVENT_SECONDS } from './event-reconciler';

/**
 * Tells one peer's player the match's events, so that they add up to the host's.
 *
 * A guest confirms the events of its own run, which a desync may prove wrong. So it remembers what
 * it has told since the last checksum that matched, and compares that with the host's record. The
 * token carries the same over a reload, and the next page compares it with its own run.
 *
 *     ticks   1 ... 60 ... 120 ... 135 ... 140
 *                   ^ verified     ^ told  ^ predicted
 */
export class EventReporter<Event extends GameEvent> {
  /** The first tick that this player played in its seat, or null until there is one. */
  since: number | null = null;
  formerSeats: readonly FormerSeat[] = [];
  /** The match's tick, as far as it is known. Events from long before it are `late`. */
  present = 0;
  /** What was told up to this tick is final. */
  verified = 0;

  readonly #ledger: EventReconciler<Event>;
  /** The last tick whose events have been confirmed. */
  #told = 0;
  /** The tick of the latest event that was confirmed. A reload goes on from there. */
  #cursor = 0;
  #unverified: DatedEvent<Event>[] = [];
  /** Undefined whenever it has to be written again. */
  #bookmark: Bookmark | undefined;
  /** What really happened past `after`, gathered while the told ticks are run again. */
  #review: { readonly after: number; readonly events: DatedEvent<Event>[] } | undefined;

  constructor(
    private readonly hz: number,
    readonly seat: number,
    tell: (report: EventReport<Event>) => void,
  ) {
    this.#ledger = new EventReconciler(hz, tell);
  }

  get bookmark(): Bookmark {
    return (this.#bookmark ??= writeBookmark({
      after: this.verified,
      through: this.#cursor,
      events: this.#unverified,
    }));
  }

  /** Goes on from a bookmark. Its unverified events are reviewed as their ticks are run again. */
  resume({ after, through, events }: EventRecord<Event>): void {
    this.verified = after;
    this.#cursor = this.#told = through;
    this.#unverified = [...events];
    if (after < through) this.#review = { after, events: [] };
  }

  predict(tick: number, events: readonly Event[]): void {
    if (tick <= this.#told) return;
    for (const event of events) {
      if (this.#isOurs(tick, event)) this.#ledger.predict(tick, event, this.#isLate(tick));
    }
  }

  /** Takes the events of each confirmed tick, in order. After `adopt`, ticks may come again. */
  confirm(tick: number, events: readonly Event[]): void {
    if (tick > this.#told) {
      this.#told = tick;
      for (const event of events) if (this.#isOurs(tick, event)) this.#confirm([tick, event]);
      return this.#ledger.settle(tick);
    }
    const review = this.#review;
    if (!review || tick <= review.after) return;
    for (const event of events) if (this.#isOurs(tick, event)) review.events.push([tick, event]);
    if (tick === this.#told) this.#finishReview();
  }

  /** Says that the run was the same as the host's at `tick`. */
  verify(tick: number): void {
    // Until a review ends, what was told is that of another run.
    if (tick <= this.verified || this.#review) return;
    this.verified = tick;
    this.#bookmark = undefined;
    if (this.#unverified.length) this.#unverified = this.#unverified.filter(([at]) => at > tick);
  }

  /** Takes the host's record up to a snapshot. The ticks after it are about to be run again. */
  adopt(record: EventRecord<Event>): void {
    const after = Math.max(record.after, this.verified);
    this.#review = { after, events: record.events.filter(([tick]) => tick > after) };
    this.present = Math.max(this.present, record.through);
    this.#told = Math.max(this.#told, record.through);
    if (Math.max(after, record.through) >= this.#told) this.#finishReview();
  }

  /** Takes the host's record up to the end of the match. Nothing happened after it. */
  conclude(record: EventRecord<Event>): void {
    this.#told = Math.min(this.#told, record.through);
    this.adopt(record);
    this.#told = Infinity;
  }

  /** Cancels every prediction, since nothing more will be confirmed. */
  end(): void {
    this.#ledger.cancelPending();
  }

  /**
   * Makes what was told the same as what happened, in the same order. An event that did happen is
   * taken back too, and told again, if one before it is missing.
   *
   *     told       a  x  b     d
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

    const heard = new Set(wrong.map(identify));
    for (let dated; (dated = wrong.pop());) this.#ledger.revoke(...dated);
    for (const dated of events.slice(matched)) {
      this.#confirm(dated, heard.size > 0 && heard.has(identify(dated)));
    }
    this.#ledger.settle(this.#told);
  }

  /** @param isRepeat - Whether the player has heard it before. If so it is `late`, and makes no sound. */
  #confirm(dated: DatedEvent<Event>, isRepeat = false): void {
    const [tick, event] = dated;
    this.#unverified.push(dated);
    this.#cursor = Math.max(this.#cursor, tick);
    this.#bookmark = undefined;
    this.#ledger.confirm(tick, event, isRepeat || this.#isLate(tick));
  }

  #isOurs(tick: number, { audience }: Event): boolean {
    return isToldTo(this, tick, audience);
  }

  #isLate(tick: number): boolean {
    return tick < this.present - LATE_EVENT_SECONDS * this.hz;
  }
}

/** Equal for two events of the same tick and data. */
function identify(dated: DatedEvent<GameEvent>): string {
  return encodeDated(dated).join();
}
