import { type SchedulerAction, type SchedulerLike, Subscription } from 'rxjs';
import { forEachOrReport, reportUnhandledError } from '../../internal/emitter';
import { fail } from '../../internal/validate';
import { TOLERANCE_MS } from '../frames';
import { type HeapItem, TimerHeap } from './timer-heap';

export type Work<T> = (this: SchedulerAction<T>, state: T) => void;

/** An exact moment on one scheduler's time, at which a timer falls due or a tween ends. */
interface Moment {
  readonly scheduler: TickScheduler;
  readonly due: number;
  /**
   * How far the exact moment is from `due`, because of rounding or because `due` had to keep an
   * order. Whatever starts from here inherits it, so a chain never drifts.
   */
  readonly remainder: number;
}

/** The tick under way, as the schedulers of the timelines that tick together share it. */
export class TickProgress {
  /** Whether time has moved on to a new tick, and that tick's timers have not all fired yet. */
  timersPending = false;
  /** Whether the tick's timers or slots are running. */
  ticking = false;
  /** Whether the tick covers a sleep. What fell due during the sleep then counts as due now. */
  overslept = false;
  /** Whether a timer has been scheduled for a time that this tick has already reached. */
  hasDueTimers = false;
  /** The timer that is firing, or the tween that is ending. */
  cause: Moment | undefined;
}

/** The timeline that a scheduler runs on. */
interface TimerHost {
  /** The timeline's latest tick. */
  readonly counter: { readonly time: number; readonly delta: number };
  /** The timeline's latest frame. */
  readonly frameCounter: { readonly delta: number };
  /** Whether the timeline takes part in the tick under way. */
  readonly ticked: boolean;
}

export class Timer<T = unknown> extends Subscription implements SchedulerAction<T>, HeapItem {
  readonly #scheduler: TickScheduler;
  due = 0;
  remainder = 0;
  sequence = 0;
  position = -1;
  #work: Work<T> | undefined;
  #state: T | undefined;

  constructor(scheduler: TickScheduler, work: Work<T>) {
    super();
    this.#scheduler = scheduler;
    this.#work = work;
  }

  schedule(state?: T, delay = 0): this {
    if (typeof delay !== 'number' || isNaN(delay)) {
      fail('scheduler', 'delay', 'a number', delay);
    }
    if (!this.closed) {
      this.#state = state;
      this.#scheduler.add(this as Timer, Math.max(0, delay));
    }
    return this;
  }

  fire(): void {
    this.#work?.(this.#state as T);
  }

  override unsubscribe(): void {
    this.#scheduler.delete(this as Timer);
    this.#work = this.#state = undefined;
    super.unsubscribe();
  }
}

/**
 * An RxJS scheduler on a timeline's time. The loop fires its timers at the start of each tick.
 *
 * A tick covers a span of time, and timers fall due anywhere inside that span. So the scheduler
 * keeps two times. `origin()` is the exact moment that new timers count from, which keeps a chain
 * of timers and tweens from drifting. `now()` is what RxJS reads, and it never goes back.
 */
export class TickScheduler implements SchedulerLike {
  declare protected readonly host: TimerHost;
  readonly #tick: TickProgress;
  protected readonly heap = new TimerHeap<Timer>();
  /**
   * Timers with no delay that were scheduled inside a tick. They wait for the next, or
   * `interval(0)` would spin.
   */
  protected readonly postponed = new Set<Timer>();
  /** When the running timer fell due. The object is reused, so that firing allocates nothing. */
  readonly #firing = { scheduler: this, due: 0, remainder: 0 };
  /** The least that `now()` may give from here on. */
  protected earliest = 0;
  /** The time of the latest tick that the scheduler has seen. */
  declare protected tickTime: number;
  protected sequence = 0;
  #closed = false;

  constructor(host: TimerHost, tick: TickProgress) {
    this.host = host;
    this.#tick = tick;
    this.tickTime = host.counter.time;
  }

  /** The timeline's time. While a tick's timers fire, it is how far into the tick they have come. */
  now(): number {
    const { cause, timersPending, ticking, overslept } = this.#tick;
    let now = this.host.counter.time;
    if (this.#closed) return Math.max(this.earliest, now);
    if (cause?.scheduler === this) {
      if (ticking) now = timersPending ? cause.due : Math.max(now, cause.due);
    } else if (timersPending && !overslept) {
      // The timers that have yet to fire will report their due times, so `now` stays behind them.
      now = Math.min(now, this.heap.items[0]?.due ?? now, cause ? this.#translate(cause) : now);
    }
    return (this.earliest = Math.max(this.earliest, now));
  }

  /** The exact moment from which a timer or a tween counts if it starts now. */
  origin(): number {
    const { cause } = this.#tick;
    if (!cause) return this.now();
    return cause.scheduler === this ? cause.due + cause.remainder : this.#translate(cause);
  }

  schedule<T>(work: Work<T>, delay?: number, state?: T): Subscription {
    return new Timer(this, work).schedule(state, delay);
  }

  add(timer: Timer, delay: number): void {
    if (this.#closed) return timer.unsubscribe();
    this.delete(timer);
    const tick = this.#tick;
    const { cause } = tick;
    const { time } = this.host.counter;
    timer.sequence = this.sequence++;
    if (tick.ticking && (cause ? time + delay === time : delay <= TOLERANCE_MS)) {
      timer.due = time + delay;
      timer.remainder = 0;
      this.postponed.add(timer);
      return;
    }
    if (cause?.scheduler === this) {
      const amount = delay + cause.remainder;
      timer.due = cause.due + amount;
      timer.remainder = amount - (timer.due - cause.due);
    } else {
      // Timelines fire their timers one after another. Counting from `now()` keeps equal delays in
      // the order of their scheduling, as `delay` and `observeOn` need.
      const origin = this.origin();
      timer.due = (tick.timersPending ? this.now() : origin) + delay;
      timer.remainder = delay - (timer.due - origin);
    }
    this.heap.add(timer);
    if (timer.due <= time + TOLERANCE_MS) tick.hasDueTimers = true;
  }

  delete(timer: Timer): void {
    this.heap.delete(timer);
    this.postponed.delete(timer);
  }

  /** Enters a new tick, and lets postponed timers back in. Call it before any timer fires. */
  prepare(): void {
    // This keeps `now()` the same whether or not a frame has read it since the last tick.
    this.earliest = Math.max(this.earliest, this.tickTime);
    this.tickTime = this.host.counter.time;
    for (const timer of this.postponed) {
      this.postponed.delete(timer);
      this.heap.add(timer);
    }
  }

  /** Fires the timers that are due by the latest tick, in order. */
  fire(): void {
    const tick = this.#tick;
    const { items } = this.heap;
    const { time } = this.host.counter;
    while (items.length && items[0]!.due <= time + TOLERANCE_MS) {
      const timer = items[0]!;
      this.heap.delete(timer);
      // A copy, since a periodic timer gets its next due time while it is still running.
      const moment = (tick.cause = this.#firing);
      moment.due = tick.overslept ? Math.max(timer.due, time) : timer.due;
      moment.remainder = tick.overslept ? 0 : timer.remainder;
      try {
        timer.fire();
      } catch (error) {
        reportUnhandledError(error);
        this.delete(timer);
      }
      tick.cause = undefined;
    }
  }

  /** Cancels every timer, and those scheduled from now on. */
  close(): void {
    this.#closed = true;
    forEachOrReport([...this.heap.items, ...this.postponed], (timer) => timer.unsubscribe());
  }

  /** A moment of another timeline, on this timeline's time. */
  #translate({ scheduler, due, remainder }: Moment): number {
    const { counter, frameCounter, ticked } = this.host;
    const other = scheduler.host;
    if (!ticked || !other.ticked || !other.counter.delta) return counter.time;
    const ticksAgo = (other.counter.time - due - remainder) / other.counter.delta;
    // The two speeds are known only for the latest tick, so their ratio is not trusted any further.
    const reach = 2 * counter.delta + (this.#tick.ticking ? 0 : frameCounter.delta);
    return counter.time - Math.min(Math.max(ticksAgo * counter.delta, -reach), reach);
  }
}
