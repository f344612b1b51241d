import {
  type SchedulerAction,
  type SchedulerLike,
  Subscription,
  take,
  VirtualTimeScheduler,
} from 'rxjs';
import { fixedStep, timerClock } from 'tickstream';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { marbles } from '../../support/marbles';
import { itRejects, play } from '../frames';

const deadlines = (count: number) => Array.from({ length: count }, (_, i) => i * (1000 / 60));

/** The readings of 10 virtual seconds, on timers that fire `error(n)` ms after they should. */
function readingsWith(hz: number, error: (timer: number) => number) {
  const virtual = new VirtualTimeScheduler(undefined, 10_005);
  let timers = 0;
  const scheduler: SchedulerLike = {
    now: () => virtual.now(),
    schedule<T>(work: (this: SchedulerAction<T>, state?: T) => void, delay = 0) {
      const action = new Subscription() as SchedulerAction<T>;
      action.schedule = (state, wait = 0) =>
        virtual.schedule(() => work.call(action, state), Math.max(0, wait + error(timers++)));
      action.schedule(undefined, delay);
      return action;
    },
  };
  const readings: number[] = [];
  timerClock(hz, scheduler).subscribe((reading) => readings.push(reading));
  virtual.flush();
  return readings;
}

describe('timerClock in virtual time', () => {
  it.each(['with', 'without'])('runs under TestScheduler %s the scheduler argument', (mode) => {
    marbles(({ expectObservable, scheduler }) => {
      const clock = mode === 'with' ? timerClock(250, scheduler) : timerClock(250);
      const firstSubs = ' ^---------!';
      const first = '     a---b---c';
      const secondSubs = '---^-----!';
      const second = '    ---x---y';
      expectObservable(clock, firstSubs).toBe(first, { a: 0, b: 4, c: 8 });
      expectObservable(clock, secondSubs).toBe(second, { x: 3, y: 7 });
    });
  });

  it.each([
    ['on time', () => 0],
    ['late', () => 4],
    ['early', () => -0.9],
    ['early and late', (timer: number) => ((timer * 7) % 6) - 1],
  ])('gives 600 frames of one tick in 10 s when timers are %s', (_, error) => {
    const readings = readingsWith(60, error);
    expect(readings).toEqual(deadlines(601));
    const counts = play(readings, fixedStep()).map(({ ticks }) => ticks.length);
    expect(counts).toEqual([0, ...Array<number>(600).fill(1)]);
  });

  it('skips the deadlines missed in a stall, and keeps its beat', () => {
    const readings = readingsWith(50, (timer) => (timer === 3 ? 45 : 0));
    expect(readings.slice(0, 6)).toEqual([0, 20, 40, 100, 120, 140]);
  });

  itRejects('timerClock: hz', (hz) => timerClock(hz), [0, Infinity, undefined, 1e-7]);
  itRejects('timerClock: scheduler', (scheduler) => timerClock(60, scheduler));

  it('throws at the call for a scheduler that cannot tell the time', () => {
    expect(() => timerClock(60, { schedule() {} } as never)).toThrow(
      'timerClock: scheduler must be an RxJS scheduler, got an object',
    );
  });
});

describe("timerClock on the host's timers", () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());

  it.each([0, -3_600_000, 3_600_000])('keeps its beat when the date is moved by %d ms', (jump) => {
    const readings: number[] = [];
    const subscription = timerClock(60).subscribe((reading) => readings.push(reading));
    vi.advanceTimersByTime(5000);
    vi.setSystemTime(Date.now() + jump);
    vi.advanceTimersByTime(5005);
    subscription.unsubscribe();
    expect(readings).toEqual(deadlines(601));
  });

  it.each([0, 100])('leaves no timer when unsubscribed after %d ms', (time) => {
    const subscription = timerClock(60).subscribe();
    if (time) vi.advanceTimersByTime(time);
    expect(vi.getTimerCount()).toBe(1);
    subscription.unsubscribe();
    expect(vi.getTimerCount()).toBe(0);
  });

  it('leaves no timer when unsubscribed during a reading', () => {
    timerClock(60).pipe(take(3)).subscribe();
    vi.advanceTimersByTime(40);
    expect(vi.getTimerCount()).toBe(0);
  });
});
