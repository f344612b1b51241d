import type { SchedulerLike, Unsubscribable } from 'rxjs';
import { type HeapItem, TimerHeap } from '../../time/scheduler';

/** A network's source of time: virtual time, or the user's scheduler. */
export interface NetworkTime {
  now(): number;
  /** Runs `work` at the time `due`, and never during this call. */
  at(due: number, work: () => void): Unsubscribable;
}

export function schedulerTime(scheduler: SchedulerLike): NetworkTime {
  return {
    now: () => scheduler.now(),
    at: (due, work) => scheduler.schedule(() => work(), Math.max(due - scheduler.now(), 0)),
  };
}

/**
 * Time that moves only in `run`. RxJS's `VirtualTimeScheduler` will not do: it sorts its whole
 * queue for each new timer, and empties the queue when a timer throws.
 */
export class VirtualTime implements NetworkTime {
  readonly #heap = new TimerHeap<HeapItem & { work(): void }>();
  #now = 0;
  #sequence = 0;
  #isRunning = false;

  now(): number {
    return this.#now;
  }

  at(due: number, work: () => void): Unsubscribable {
    const timer = { due: Math.max(due, this.#now), sequence: this.#sequence++, position: -1, work };
    this.#heap.add(timer);
    return { unsubscribe: () => this.#heap.delete(timer) };
  }

  /** A timer that throws stops time at that point. The remaining timers wait for the next call. */
  run(duration: number): void {
    if (this.#isRunning) throw new Error('network.run: called from inside another run');
    const end = this.#now + duration;
    const { items } = this.#heap;
    this.#isRunning = true;
    try {
      for (let timer = items[0]; timer && timer.due <= end; timer = items[0]) {
        this.#heap.delete(timer);
        this.#now = timer.due;
        timer.work();
      }
      this.#now = end;
    } finally {
      this.#isRunning = false;
    }
  }
}
