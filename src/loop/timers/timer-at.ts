import type { Observable, Subscription } from 'rxjs';
import { cellStream } from '../../internal/cells';
import { Emitter } from '../../internal/emitter';
import { requireFinite } from '../../internal/validate';
import type { SavableScheduler, SavedTimer } from '../../time/scheduler';
import { requireTimeSource, type TimelineNode, type TimeSource } from '../core';

/** One timer of the scheduler's, for all the subscribers that wait for one instant. */
interface SharedTimer {
  /** Whether the instant had already come when the timer was made. */
  readonly isOverdue: boolean;
  readonly emitter: Emitter<number>;
  readonly action: Subscription;
}

type SavedSharedTimer = readonly [isOverdue: boolean, timer: SavedTimer];

/**
 * Emits once, when a timeline reaches a time, and completes. Events fire in the order of their
 * times, then of subscription; an event whose time has passed fires in the next tick. Unsubscribing
 * cancels the timer. The timeline's disposal completes the stream without a value.
 *
 *     ticks' times          10   20   30
 *     timerAt(world, 25)              25|
 *
 * @param instant - Milliseconds on the timeline's own `time`. It is also the value emitted.
 *
 * @example
 * const boss = timerAt(level, 60_000).subscribe(spawnBoss);
 */
export function timerAt(time: TimeSource, instant: number): Observable<number> {
  const node = requireTimeSource('timerAt', time);
  requireFinite('timerAt', 'instant', instant);

  return cellStream('timerAt', (subscriber, cell) => {
    let timer: SharedTimer;
    const saved = cell.track((): SavedSharedTimer => [
      timer.isOverdue,
      (node.scheduler as SavableScheduler).saveTimer(timer.action)!,
    ]);
    const waiting = node.stream<number>('timers', (waiter) => {
      // Events at one instant share a timer. With one each, rounding of their delays could swap
      // them.
      const timersByTime = (node.sharedTimers ??= new Map()) as Map<number, SharedTimer>;
      timer = timersByTime.get(instant) ?? createTimer(node, timersByTime, instant, saved);
      timer.emitter.add(waiter);
      return () => {
        if (timer.emitter.observed) return;
        timer.action.unsubscribe();
        if (timersByTime.get(instant) === timer) timersByTime.delete(instant);
      };
    });
    cell.subscribe(waiting, subscriber);
  });
}

function createTimer(
  { scheduler }: TimelineNode,
  timersByTime: Map<number, SharedTimer>,
  instant: number,
  saved: SavedSharedTimer | undefined,
): SharedTimer {
  const delay = saved ? 0 : instant - scheduler.origin();
  const isOverdue = saved ? saved[0] : delay <= 0;

  const fire = (): void => {
    // The scheduler would run overdue timers as they were made, so the first fires them all by
    // time.
    const batch = isOverdue
      ? [...timersByTime].filter(([, other]) => other.isOverdue).sort(([a], [b]) => a - b)
      : [[instant, timer] as const];
    for (const [time, due] of batch) {
      if (timersByTime.get(time) !== due) continue;
      timersByTime.delete(time);
      due.emitter.forEach((subscriber) => {
        subscriber.next(time);
        subscriber.complete();
      });
    }
  };
  const timer: SharedTimer = {
    isOverdue,
    emitter: new Emitter(),
    action: saved
      ? (scheduler as SavableScheduler).restoreTimer(fire, saved[1])
      : scheduler.schedule(fire, delay),
  };
  timersByTime.set(instant, timer);
  return timer;
}
