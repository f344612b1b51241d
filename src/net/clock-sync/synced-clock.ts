import { filter, map, type Observable } from 'rxjs';
import { Lifetime, ValueEmitter } from '../../internal/emitter';
import { ClockEstimator, type Estimate } from './clock-estimator';
import { offsetAt } from './clock-fit';
import { ClockSlew } from './clock-slew';

/** Another machine's clock, as well as it can be known here. Times are milliseconds. */
export interface SyncedTime {
  /** The remote time. Once ready, the time never goes back: corrections are applied gradually. */
  now(): number;
  /** Whether `now` can be trusted yet. Emits the current value, and each change. */
  readonly ready$: Observable<boolean>;
  /** The round trip time. Emits the latest estimate, and each new one. */
  readonly roundTrip$: Observable<number>;
  /** The remote time minus the local time. Emits the latest estimate, and each new one. */
  readonly offset$: Observable<number>;
  /** How fast the remote clock gains on the local clock, in parts per million. */
  readonly drift$: Observable<number>;
}

/** A connection opens with a quick burst of pings, so that the clock is ready soon. */
const BURST_PINGS = 16;
const BURST_INTERVAL_MS = 40;
const PING_INTERVAL_MS = 500;
/** The most pings that wait for a pong. */
const MAX_PENDING_PINGS = 32;

/**
 * Follows a remote clock. The owner sends the pings that `poll` asks for, and passes the pongs to
 * `receive`.
 */
export class SyncedClock implements SyncedTime {
  readonly #estimator = new ClockEstimator();
  readonly #slew = new ClockSlew();
  readonly #lifetime = new Lifetime();
  readonly #ready = new ValueEmitter(false, this.#lifetime);
  readonly #estimate = new ValueEmitter<Estimate | undefined>(undefined, this.#lifetime);

  #localNow: (() => number) | undefined;
  #pending: number[] = [];
  #burstPingsLeft = 0;
  #pingedAt = -Infinity;

  readonly ready$ = this.#ready.asObservable();
  readonly roundTrip$ = this.#select(({ roundTrip }) => roundTrip);
  readonly offset$ = this.#select(({ offset }) => offset);
  readonly drift$ = this.#select(({ drift }) => drift * 1e6);

  now(): number {
    return this.#slew.read(this.#localNow?.() ?? 0);
  }

  /** Starts a burst of pings, for a new connection. The current estimate is kept. */
  startBurst(localNow: () => number): void {
    this.#localNow = localNow;
    this.#burstPingsLeft = BURST_PINGS;
    this.#pingedAt = -Infinity;
  }

  /** The stamp to send in a ping, if one is due. */
  poll(): number | undefined {
    if (!this.#localNow || this.#lifetime.closeReason) return undefined;
    const local = this.#localNow();
    // A local clock that was set back must not stop the pings.
    const since = Math.abs(local - this.#pingedAt);
    if (since < (this.#burstPingsLeft ? BURST_INTERVAL_MS : PING_INTERVAL_MS)) return undefined;
    this.#burstPingsLeft = Math.max(this.#burstPingsLeft - 1, 0);
    this.#pingedAt = local;
    if (this.#pending.push(local) > MAX_PENDING_PINGS) this.#pending.shift();
    return local;
  }

  /** Takes a pong as it arrives. Only the first answer to a ping of ours counts. */
  receive(sent: number, time: number): void {
    const index = this.#pending.indexOf(sent);
    if (index < 0 || !(Math.abs(time) <= Number.MAX_SAFE_INTEGER)) return;
    this.#pending.splice(index, 1);
    const received = this.#localNow!();
    const estimate = this.#estimator.add({ sent, time, received });
    if (!estimate) return;
    this.#slew.setTarget(estimate, received);
    this.#estimate.emit({ ...estimate, at: received, offset: offsetAt(estimate, received) });
    if (!this.#ready.value) this.#ready.emit(true);
  }

  /** Completes the streams. `now` runs on from the last estimate. */
  close(): void {
    this.#pending = [];
    this.#lifetime.end();
  }

  #select(pick: (estimate: Estimate) => number): Observable<number> {
    return this.#estimate.asObservable().pipe(filter(Boolean), map(pick));
  }
}
