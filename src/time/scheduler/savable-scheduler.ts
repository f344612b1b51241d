import type { Subscription } from 'rxjs';
import { TickScheduler, Timer, type Work } from './tick-scheduler';

export type SavedTimer = readonly [
  due: number,
  remainder: number,
  sequence: number,
  isPostponed: boolean,
];
export type SavedScheduler = readonly [now: number, tickTime: number, sequence: number];

/** The scheduler of a timeline in a match's rules. A loop's own schedulers carry none of this code. */
export class SavableScheduler extends TickScheduler {
  /** The scheduler's own state. Each timer is saved by the subscription that waits for it. */
  save(): SavedScheduler {
    return [this.earliest, this.tickTime, this.sequence];
  }

  restore(saved: SavedScheduler): void {
    [this.earliest, this.tickTime, this.sequence] = saved;
  }

  /** Drops every trace of the timers that are gone, between ticks. The others keep their order. */
  forgetHistory(): void {
    const timers = [...this.heap.items, ...this.postponed];
    timers
      .sort((a, b) => a.sequence - b.sequence)
      .forEach((timer, rank) => (timer.sequence = rank));
    const { time } = this.host.counter;
    this.restore([time, time, timers.length]);
  }

  /** Describes what `schedule` returned. Undefined if that timer has been cancelled. */
  saveTimer(action: Subscription): SavedTimer | undefined {
    const timer = action as Timer;
    return timer.closed
      ? undefined
      : [timer.due, timer.remainder, timer.sequence, this.postponed.has(timer)];
  }

  /** Schedules work exactly as a saved timer was, also among the timers that are due with it. */
  restoreTimer(
    work: Work<unknown>,
    [due, remainder, sequence, isPostponed]: SavedTimer,
  ): Subscription {
    const timer = Object.assign(new Timer(this, work), { due, remainder, sequence });
    if (isPostponed) this.postponed.add(timer);
    else this.heap.add(timer);
    return timer;
  }
}
