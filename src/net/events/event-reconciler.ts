import type { GameEvent } from '../../sim/definition';
import type { EventReport } from '../../sim/drivers';

/** How far a correction may move an event, in seconds, before it counts as another one. */
const GRACE = 0.15;
/** An event that is more seconds old than this when it is first told is marked as `late`. */
export const LATE_EVENT_SECONDS = 0.5;
/** How long a confirmed event is kept from being predicted again, in seconds. */
const MEMORY = 2;

/**
 * Turns the events of ticks that run many times into reports that come once. An event is predicted
 * when it is first seen; then confirmed, or cancelled once its tick is well behind the certain ones.
 */
export class EventReconciler<Event extends GameEvent> {
  readonly #hz: number;
  readonly #tell: (report: EventReport<Event>) => void;
  /** As each was last predicted. */
  readonly #pending = new Map<string, { tick: number; event: Event }>();
  /** The tick of each, oldest first. */
  readonly #confirmed = new Map<string, number>();

  constructor(hz: number, tell: (report: EventReport<Event>) => void) {
    this.#hz = hz;
    this.#tell = tell;
  }

  predict(tick: number, event: Event, isLate = false): void {
    const name = nameOf(event);
    if (this.#confirmed.has(name)) return;
    const isNew = !this.#pending.has(name);
    this.#pending.set(name, { tick, event });
    if (isNew) this.#tell({ status: 'predicted', tick, event, ...lateness(isLate) });
  }

  /** Call it once for each event that did happen, in order. */
  confirm(tick: number, event: Event, isLate = false, mayRepeat = false): void {
    const name = nameOf(event);
    const report = { tick, event, ...lateness(isLate), ...(mayRepeat && { mayRepeat }) };
    if (!this.#pending.delete(name)) this.#tell({ status: 'predicted', ...report });
    this.#confirmed.delete(name);
    this.#confirmed.set(name, tick);
    this.#tell({ status: 'confirmed', ...report });
  }

  /** Takes back a confirmed event, which a repair has shown not to have happened. */
  revoke(tick: number, event: Event): void {
    this.#confirmed.delete(nameOf(event));
    this.#tell({ status: 'cancelled', tick, event, wasConfirmed: true });
  }

  /** Cancels every prediction, since nothing more will be confirmed. */
  cancelPending(): void {
    this.settle(Infinity);
  }

  /** Says that every event up to `tick` has been confirmed. */
  settle(tick: number): void {
    for (const [name, predicted] of this.#pending) {
      if (predicted.tick + GRACE * this.#hz > tick) continue;
      this.#pending.delete(name);
      this.#tell({ status: 'cancelled', ...predicted });
    }
    for (const [name, confirmed] of this.#confirmed) {
      if (confirmed + MEMORY * this.#hz > tick) break;
      this.#confirmed.delete(name);
    }
  }
}

function lateness(isLate: boolean): { late?: true } {
  return isLate ? { late: true } : {};
}

function nameOf({ type, key }: GameEvent): string {
  return JSON.stringify([type, key]);
}
