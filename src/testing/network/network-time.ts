import type { SchedulerLike, Unsubscribable } from 'rxjs';
import { TimerHeap, type HeapItem } from '../../time/scheduler';

/** What a network needs of time. */
export interface NetworkTime {
  now(): number;
  /** Runs `work` at that time, and never during this call. */
  at(due: number, work: () => void): Unsubscribable;
}

export function timeOf(scheduler: SchedulerLike): NetworkTime {
  return {
    now: () => scheduler.now(),
    at: (due, work) => scheduler.schedule(() => work(), Math.max(due - scheduler.now(), 0)),
  };
}

/**
 * Time that moves only in `run`. RxJS's `VirtualTimeScheduler` sorts its whole queue for each new
 * timer, and empties it when one throws.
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

  /** A timer that throws stops time there. The others wait for the next call. */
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
