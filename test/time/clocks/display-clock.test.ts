import { take } from 'rxjs';
import { displayClock } from 'tickstream';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { marbles } from '../../support/marbles';
import { collect } from '../frames';

const readings = { a: 2, b: 5, c: 9 };

afterEach(() => void vi.unstubAllGlobals());

describe('displayClock', () => {
  it("gives every subscriber the frame's timestamp, until it unsubscribes", () => {
    marbles(({ animate, expectObservable }) => {
      animate('          --x--x---x');
      const earlySubs = '^------!';
      const early = '    --a--b';
      const lateSubs = ' ---^------!';
      const late = '     -----b---c';
      const clock = displayClock();
      expectObservable(clock, earlySubs).toBe(early, readings);
      expectObservable(clock, lateSubs).toBe(late, readings);
    });
  });

  it('leaves no request behind, whether it ends between frames or in one', () => {
    const requests = new Map<number, (timestamp: number) => void>();
    let lastId = 0;
    vi.stubGlobal('requestAnimationFrame', (callback: () => void) => {
      requests.set(++lastId, callback);
      return lastId;
    });
    vi.stubGlobal('cancelAnimationFrame', (id: number) => requests.delete(id));

    const subscription = displayClock().subscribe();
    expect(requests.size).toBe(1);
    subscription.unsubscribe();
    expect(requests.size).toBe(0);

    const seen: number[] = [];
    displayClock()
      .pipe(take(1))
      .subscribe((reading) => seen.push(reading));
    const callback = requests.get(lastId)!;
    requests.clear();
    callback(123.4);
    expect(seen).toEqual([123.4]);
    expect(requests.size).toBe(0);
  });

  it('errors where there is no display, and names the way out', () => {
    expect(() => collect(displayClock())).toThrow(
      'displayClock: there is no display here; use timerClock',
    );
  });
});
