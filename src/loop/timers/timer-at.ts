import type { Observable, Subscription } from 'rxjs';
import { type Audience, join, forEachOrReport } from '../../internal/emitter';
import { requireFinite } from '../../internal/validate';
import { requireTimeSource, type TimeNode, type TimeSource } from '../core';

interface Appointment {
  /** Whether its time had come when it was made. */
  readonly overdue: boolean;
  readonly audience: Audience<number>;
  readonly timer: Subscription;
}

/** Events at one instant share a timer. With one each, rounding of their delays could swap them. */
const diaries = new WeakMap<TimeNode, Map<number, Appointment>>();

/**
 * Emits once, when a timeline reaches a time, and completes. Events fire in the order of their
 * times, then of subscription; one whose time has passed fires in the next tick. Unsubscribing
 * cancels it, and the timeline's disposal completes it without a value.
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

  return node.lifetime.stream((subscriber) => {
    const diary = diaries.get(node) ?? new Map<number, Appointment>();
    diaries.set(node, diary);
    const appointment = diary.get(instant) ?? book(node, diary, instant);
    join(appointment.audience, subscriber);
    return () => {
      if (appointment.audience.size) return;
      appointment.timer.unsubscribe();
      if (diary.get(instant) === appointment) diary.delete(instant);
    };
  });
}

function book(
  { scheduler }: TimeNode,
  diary: Map<number, Appointment>,
  instant: number,
): Appointment {
  const audience: Audience<number> = new Set();
  const delay = instant - scheduler.origin();
  const overdue = delay <= 0;

  const fire = (): void => {
    // Overdue timers are all due at once, and run as scheduled. The first fires them all in order.
    const batch = overdue
      ? [...diary].filter(([, other]) => other.overdue).sort(([a], [b]) => a - b)
      : [[instant, appointment] as const];
    for (const [time, due] of batch) {
      if (diary.get(time) !== due) continue;
      diary.delete(time);
      forEachOrReport(due.audience, (subscriber) => {
        subscriber.next(time);
        subscriber.complete();
      });
    }
  };
  const appointment: Appointment = { overdue, audience, timer: scheduler.schedule(fire, delay) };
  diary.set(instant, appointment);
  return appointment;
}
