import type { GameEvent } from '../../sim/definition';
import type { EventReport } from '../../sim/drivers';

/** How far a correction may move an event before it counts as another event. */
const MAX_SHIFT_SECONDS = 0.15;
/** An event that is older than this when it is first reported is marked as `late`. */
export const LATE_EVENT_SECONDS = 0.5;
/** How long a confirmed event is remembered, so that it is not predicted again. */
const CONFIRMED_MEMORY_SECONDS = 2;

/**
 * Reports each event once, however often its tick is run. An event is `predicted` when it is first
 * seen. Later it is `confirmed`, or `cancelled` once its tick is well behind the confirmed ticks.
 */
export class EventReconciler<Event extends GameEvent> {
  readonly #hz: number;
  readonly #emit: (report: EventReport<Event>) => void;
  /** The events that await confirmation, by id, each as it was last predicted. */
  readonly #pending = new Map<string, { tick: number; event: Event }>();
  /** The ticks of recently confirmed events, by id, oldest first. */
  readonly #confirmed = new Map<string, number>();

  constructor(hz: number, emit: (report: EventReport<Event>) => void) {
    this.#hz = hz;
    this.#emit = emit;
  }

  predict(tick: number, event: Event, isLate = false): void {
    const id = idOf(event);
    if (this.#confirmed.has(id)) return;
    const isNew = !this.#pending.has(id);
    this.#pending.set(id, { tick, event });
    if (isNew) this.#emit({ status: 'predicted', tick, event, ...lateness(isLate) });
  }

  /** Confirms an event. Call this once for each event that did happen, in order. */
  confirm(tick: number, event: Event, isLate = false, mayRepeat = false): void {
    const id = idOf(event);
    const report = { tick, event, ...lateness(isLate), ...(mayRepeat && { mayRepeat }) };
    if (!this.#pending.delete(id)) this.#emit({ status: 'predicted', ...report });
    this.#confirmed.delete(id);
    this.#confirmed.set(id, tick);
    this.#emit({ status: 'confirmed', ...report });
  }

  /** Takes back a confirmed event, which a resync has shown not to have happened. */
  revoke(tick: number, event: Event): void {
    this.#confirmed.delete(idOf(event));
    this.#emit({ status: 'cancelled', tick, event, wasConfirmed: true });
  }

  /** Cancels every prediction, since nothing more will be confirmed. */
  cancelPending(): void {
    this.settle(Infinity);
  }

  /** Declares every event up to `tick` confirmed, and cancels the predictions that are overdue. */
  settle(tick: number): void {
    for (const [id, predicted] of this.#pending) {
      if (predicted.tick + MAX_SHIFT_SECONDS * this.#hz > tick) continue;
      this.#pending.delete(id);
      this.#emit({ status: 'cancelled', ...predicted });
    }
    for (const [id, confirmed] of this.#confirmed) {
      if (confirmed + CONFIRMED_MEMORY_SECONDS * this.#hz > tick) break;
      this.#confirmed.delete(id);
    }
  }
}

function lateness(isLate: boolean): { late?: true } {
  return isLate ? { late: true } : {};
}

function idOf({ type, key }: GameEvent): string {
  return JSON.stringify([type, key]);
}
