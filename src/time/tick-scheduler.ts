import { type SchedulerAction, type SchedulerLike, Subscription } from 'rxjs';
import { fail } from '../internal/check';
import { tell } from '../internal/audience';
import { report } from '../internal/report';
import { TOLERANCE } from './frame';
import { Heap, type HeapItem } from './heap';

type Work<T> = (this: SchedulerAction<T>, state: T) => void;

class Timer<T = unknown> extends Subscription implements SchedulerAction<T>, HeapItem {
  due = 0;
  /** What rounding has left out of `due`. Timers started from this one inherit it, and so never drift. */
  remainder = 0;
  sequence = 0;
  position = -1;
  #scheduler: TickScheduler;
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

/** An RxJS scheduler on a timeline's time. Its owner runs it at the start of each tick. */
export class TickScheduler implements SchedulerLike {
  readonly #ticks: { readonly time: number };
  readonly #round: { readonly firing: boolean };
  readonly #heap = new Heap<Timer>();
  /** Zero delays from inside timers. They sit this tick out, or `interval(0)` would spin. */
  readonly #postponed = new Set<Timer>();
  #running: Timer | undefined;
  #now = 0;
  #remainder = 0;
  #sequence = 0;
  #closed = false;

  /**
   * @param ticks - Tells the time of the latest tick.
   * @param round - Tells whether that tick's timers are firing, on any of its timelines.
   */
  constructor(ticks: { readonly time: number }, round: { readonly firing: boolean }) {
    this.#ticks = ticks;
    this.#round = round;
  }

  /** Inside a timer its due time, so that periods need not be whole ticks; else the tick's time. */
  now(): number {
    return this.#running ? this.#now : this.#ticks.time;
  }

  schedule<T>(work: Work<T>, delay?: number, state?: T): Subscription {
    return new Timer(this, work).schedule(state, delay);
  }

  add(timer: Timer, delay: number): void {
    if (this.#closed) return timer.unsubscribe();
    this.delete(timer);
    const now = this.now();
    const amount = delay + (this.#running ? this.#remainder : 0);
    timer.sequence = this.#sequence++;
    if (this.#round.firing && now + delay === now) {
      timer.due = this.#ticks.time;
      timer.remainder = 0;
      this.#postponed.add(timer);
    } else {
      timer.due = now + amount;
      timer.remainder = amount - (timer.due - now);
      this.#heap.add(timer);
    }
  }

  delete(timer: Timer): void {
    this.#heap.delete(timer);
    this.#postponed.delete(timer);
  }

  /** Lets postponed timers back in. Call it before any timer of a new tick fires. */
  prepare(): void {
    for (const timer of this.#postponed) {
      this.#postponed.delete(timer);
      this.#heap.add(timer);
    }
  }

  /** Fires what is due by the latest tick, in order. */
  fire(): void {
    const { items } = this.#heap;
    while (items.length && items[0]!.due <= this.#ticks.time + TOLERANCE) {
      const timer = (this.#running = items[0]!);
      this.#heap.delete(timer);
      this.#now = timer.due;
      this.#remainder = timer.remainder;
      try {
        timer.fire();
      } catch (error) {
        report(error);
        this.delete(timer);
      }
    }
    this.#running = undefined;
  }

  /** Cancels every timer, and those scheduled from now on. */
  close(): void {
    this.#closed = true;
    tell([...this.#heap.items, ...this.#postponed], (timer) => timer.unsubscribe());
  }
}
