import { asyncScheduler, Observable, type SchedulerLike, type TimestampProvider } from 'rxjs';
import { fail, requirePositive } from '../../internal/validate';
import { type Clock, TOLERANCE_MS } from '../frames';

/** A timer set for more than 2^31 ms fires at once. */
const MIN_HZ = 0.000001;

/**
 * A clock on timers, for servers and workers. It aims at absolute deadlines, so lateness never
 * adds up. Each reading is its deadline, so a loop at the same rate gets exactly one tick a frame.
 * Deadlines missed in a stall are skipped.
 *
 *     ms               0   20   40   (busy until 105)   120
 *     timerClock(50)   0   20   40               100    120
 *
 * @param hz - Readings a second.
 * @param scheduler - Where the timers run. Real time is read from `performance.now()`.
 */
export function timerClock(hz: number, scheduler: SchedulerLike = asyncScheduler): Clock {
  requirePositive('timerClock', 'hz', hz);
  if (hz < MIN_HZ) fail('timerClock', 'hz', `at least ${MIN_HZ}`, hz);
  if (typeof scheduler?.schedule !== 'function' || typeof scheduler.now !== 'function') {
    fail('timerClock', 'scheduler', 'an RxJS scheduler', scheduler);
  }
  return deadlines(1000 / hz, scheduler);
}

/** `timerClock` without its checks. */
export function deadlines(period: number, scheduler: SchedulerLike = asyncScheduler): Clock {
  return new Observable((subscriber) => {
    const time = monotonic(scheduler);
    const origin = time.now();
    let index = -1;
    return scheduler.schedule(function () {
      index = Math.max(index + 1, Math.floor((time.now() - origin + TOLERANCE_MS) / period));
      subscriber.next(origin + index * period);
      this.schedule(undefined, Math.max(0, origin + (index + 1) * period - time.now()));
    });
  });
}

/** A source of time that never jumps. RxJS's real-time schedulers read the date, which can be set. */
function monotonic(scheduler: SchedulerLike): TimestampProvider {
  return Math.abs(scheduler.now() - Date.now()) < 1000 ? performance : scheduler;
}
