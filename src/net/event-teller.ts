import type { EventReport, GameEvent } from '../sim';
import { type DatedEvent, encodeDated, type EventRecord, isToldTo } from './event-archive';
import { EventLedger, LATE_EVENT_SECONDS } from './event-ledger';

/**
 * Tells one peer's player the match's events, so that they add up to the host's.
 *
 * A guest confirms the events of its own run, which a desync may prove wrong. So it remembers what
 * it has told since the last checksum that matched, and compares that with the host's record.
 *
 *     ticks   1 ... 60 ... 120 ... 135 ... 140
 *                   ^ verified     ^ told  ^ predicted
 */
export class EventTeller<Event extends GameEvent> {
  /** The first tick that this player played in its seat, or null until there is one. */
  since: number | null = null;
  /** The match's tick, as far as it is known. Events from long before it are `late`. */
  present = 0;
  /** The tick of the latest event that was confirmed. A reload goes on from there. */
  cursor = 0;
  /** What was told up to this tick is final. */
  verified = 0;

  readonly #ledger: EventLedger<Event>;
  /** The last tick whose events have been confirmed. */
  #told = 0;
  #unverified: DatedEvent<Event>[] = [];
  /** What really happened past `after`, gathered while a repair runs the told ticks again. */
  #review: { readonly after: number; readonly events: DatedEvent<Event>[] } | undefined;

  constructor(
    private readonly hz: number,
    readonly seat: number,
    tell: (report: EventReport<Event>) => void,
  ) {
    this.#ledger = new EventLedger(hz, tell);
  }

  /** Leaves out the events up to `tick`, such as those that an earlier page has told. */
  startAfter(tick: number): void {
    this.cursor = this.verified = this.#told = tick;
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
    if (tick <= this.verified) return;
    this.verified = tick;
    if (this.#unverified.length) this.#unverified = this.#unverified.filter(([at]) => at > tick);
  }

  /** Takes the host's record up to a snapshot. The ticks after it are about to be run again. */
  adopt(record: EventRecord<Event>): void {
    const after = Math.max(record.after, this.verified);
    this.#review = { after, events: record.events.filter(([tick]) => tick > after) };
    this.present = Math.max(this.present, record.through);
    if (record.through < this.#told) return;
    this.#told = record.through;
    this.#finishReview();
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

  /** Takes back what was told and did not happen, newest first, and then tells what is missing. */
  #finishReview(): void {
    const { after, events } = this.#review!;
    this.#review = undefined;
    const told = this.#unverified.filter(([tick]) => tick > after);
    const [wrong, missing] = [without(told, events), without(events, told)];
    const revoked = new Set(wrong);
    this.#unverified = this.#unverified.filter((dated) => !revoked.has(dated));
    for (let dated; (dated = wrong.pop());) this.#ledger.revoke(...dated);
    for (const dated of missing) this.#confirm(dated);
    this.#ledger.settle(this.#told);
  }

  #confirm(dated: DatedEvent<Event>): void {
    const [tick, event] = dated;
    this.#unverified.push(dated);
    this.cursor = Math.max(this.cursor, tick);
    this.#ledger.confirm(tick, event, this.#isLate(tick));
  }

  #isOurs(tick: number, { audience }: Event): boolean {
    return isToldTo(this, tick, audience);
  }

  #isLate(tick: number): boolean {
    return tick < this.present - LATE_EVENT_SECONDS * this.hz;
  }
}

/** The events that have no equal among `others`, in tick and data. Each of those matches only one. */
function without<Dated extends DatedEvent<GameEvent>>(events: Dated[], others: Dated[]): Dated[] {
  const ticks = new Set(events.map(([tick]) => tick));
  const counts = new Map<string, number>();
  for (const dated of others.filter(([tick]) => ticks.has(tick))) {
    const text = encodeDated(dated).join();
    counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  const otherTicks = new Set(others.map(([tick]) => tick));
  return events.filter((dated) => {
    if (!otherTicks.has(dated[0])) return true;
    const text = encodeDated(dated).join();
    const count = counts.get(text) ?? 0;
    counts.set(text, count - 1);
    return count <= 0;
  });
}
