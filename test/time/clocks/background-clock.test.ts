import { EMPTY, map, merge, NEVER, of, range, take, takeUntil, tap, timer } from 'rxjs';
import { backgroundClock } from 'tickstream';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { stageTab } from '../../support/hidden-tab';
import { marbles } from '../../support/marbles';
import { collect } from '../frames';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

/** Each letter is a reading: a is 0, b is 1, and so on. */
const readings = Object.fromEntries('abcdefghijklmnopqrst'.split('').map((key, i) => [key, i]));

/** Node has no `Worker`, so here the page's timer stands in, every 2 ms. */
function check(tab: string, source: string, expected: string, subs = '^', origin = 0) {
  const values = Object.fromEntries(Object.entries(readings).map(([k, v]) => [k, v + origin]));
  marbles(({ hot, expectObservable, scheduler }) => {
    const setHidden = stageTab();
    vi.spyOn(performance, 'now').mockImplementation(() => scheduler.now());
    hot(tab).subscribe((state) => setHidden(state === 'H'));
    const clock = backgroundClock(hot(source, values), { hz: 500 });
    expectObservable(clock, subs).toBe(expected, values);
  });
}

describe('backgroundClock', () => {
  it('is its clock while the tab is shown, and a timer while it is hidden', () => {
    const tab = '     -----H----S-----';
    const source = '  -b--e-------m--p|';
    const expected = '-b--ef-h-j--m--p|';
    check(tab, source, expected);
  });

  it('leaves the frames to a clock that runs in a hidden tab, and ends with it', () => {
    const tab = '     H-------';
    const source = '  -b-d-f-|';
    const expected = 'abcd-f-|';
    check(tab, source, expected);
  });

  /** The readings of 1.2 s in a hidden tab, where the clock gives one at each of `times`. */
  function hiddenReadings(times: number[]) {
    const seen: number[] = [];
    marbles(({ scheduler }) => {
      stageTab()(true);
      vi.spyOn(performance, 'now').mockImplementation(() => scheduler.now());
      const clock = merge(...times.map((time) => timer(time).pipe(map(() => time))), NEVER);
      backgroundClock(clock, { hz: 25 })
        .pipe(takeUntil(timer(1210)))
        .subscribe((time) => seen.push(time));
    });
    return seen;
  }

  it('takes over when such a clock stops', () => {
    expect(hiddenReadings([10, 20, 30]).slice(0, 6)).toEqual([0, 10, 20, 30, 160, 200]);
  });

  it('keeps its pace beside a clock that the browser has slowed down', () => {
    const timed = Array.from({ length: 31 }, (_, index) => 40 * index);
    expect(hiddenReadings([10, 1010])).toEqual([...timed, 10, 1010].sort((a, b) => a - b));
  });

  it("passes on the clock's error in a hidden tab", () => {
    const tab = '     -H----';
    const source = '  ----#';
    const expected = '-b-d#';
    check(tab, source, expected);
  });

  it('never goes back, for a frame that began before the last reading', () => {
    const tab = '     H----S---';
    const source = '  ------d-i|';
    const expected = 'a-c-e-e-i|';
    check(tab, source, expected);
  });

  it('stays on the origin of a clock that has its own', () => {
    const tab = '     --H----S--';
    const source = '  -b------i|';
    const expected = '-bc-e-g-i|';
    check(tab, source, expected, '^', 1.8e12);
  });

  it('stops when it is unsubscribed, hidden or not', () => {
    const tab = '     H------S-H--';
    const source = '  --------i---';
    const subs = '    ^----!';
    const expected = 'a-c-e-';
    check(tab, source, expected, subs);
  });

  it('completes with an empty clock, and can halt a synchronous one', () => {
    stageTab();
    expect(collect(backgroundClock(EMPTY))).toEqual([]);
    const onRead = vi.fn();
    expect(collect(backgroundClock(range(0, 99).pipe(tap(onRead))).pipe(take(2)))).toEqual([0, 1]);
    expect(onRead).toHaveBeenCalledTimes(2);
  });

  it('is its clock where there is no page', () => {
    expect(collect(backgroundClock(of(5, 3)))).toEqual([5, 3]);
  });

  it('has a worker only while hidden, and asks it for one message at a time', () => {
    const workers: StagedWorker[] = [];
    class StagedWorker extends EventTarget {
      postMessage = vi.fn();
      terminate = vi.fn();
      constructor() {
        super();
        workers.push(this);
      }
    }
    vi.stubGlobal('Worker', StagedWorker);
    const now = vi.spyOn(performance, 'now').mockReturnValue(100);
    const setHidden = stageTab();
    const seen: number[] = [];
    const subscription = backgroundClock(NEVER, { hz: 50 }).subscribe((at) => seen.push(at));
    expect(workers).toEqual([]);

    setHidden(true);
    for (const time of [103, 121, 60_005]) {
      now.mockReturnValue(time);
      workers[0]!.dispatchEvent(new Event('message'));
    }
    expect(seen).toEqual([100, 120, 60_000]);
    expect(workers[0]!.postMessage.mock.calls.flat()).toEqual([0, 17, 19, 15]);

    setHidden(false);
    setHidden(true);
    subscription.unsubscribe();
    expect(workers.map(({ terminate }) => terminate.mock.calls.length)).toEqual([1, 1]);
  });

  it('refuses bad arguments', () => {
    expect(() => backgroundClock({ hz: 30 } as never)).toThrow(
      'backgroundClock: clock must be an Observable, got an object',
    );
    expect(() => backgroundClock(NEVER, 30 as never)).toThrow(/^backgroundClock: options .* 30$/);
    for (const hz of [0, 1001, NaN]) {
      expect(() => backgroundClock(NEVER, { hz })).toThrow(
        `backgroundClock: hz must be a number from 1 to 1000, got ${hz}`,
      );
    }
  });
});
