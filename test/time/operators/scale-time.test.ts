import { BehaviorSubject, map, type Observable, throwError } from 'rxjs';
import { scaleTime, toFrames } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { itKeepsTheOperatorRules, marbles } from '../../support/marbles';
import { deltasOf, frame, itRejects, play } from '../frames';

const inputs = { a: frame(0, 10, 10), b: frame(1, 30, 20), c: frame(2, 35, 5) };
const doubled = { a: frame(0, 20, 20, 10), b: frame(1, 60, 40, 30), c: frame(2, 70, 10, 35) };

describe('scaleTime with a number', () => {
  itKeepsTheOperatorRules(() => scaleTime(2), inputs, doubled);

  it('goes on emitting at scale 0', () => {
    expect(deltasOf(play([0, 10, 20], scaleTime(0)))).toEqual([0, 0, 0]);
  });

  itRejects('scaleTime: scale', scaleTime, [Infinity, undefined]);
});

describe('scaleTime with a stream', () => {
  const readings = { a: 0, b: 10, c: 20, d: 30, e: 40 };
  const scales = { D: 2, H: 0.5, N: NaN };
  const deltas = { 0: 0, 5: 5, t: 10, T: 20 };
  const scaled = (clock: Observable<number>, scale: Observable<number>) =>
    clock.pipe(
      toFrames(),
      scaleTime(scale),
      map(({ delta }) => delta),
    );

  itKeepsTheOperatorRules(() => scaleTime(new BehaviorSubject(2)), inputs, doubled);

  it('uses 1 until the first scale, then the latest, also once the scales have ended', () => {
    marbles(({ cold, expectObservable }) => {
      const clock = cold('a-b-c-d-e-|', readings);
      const scale = cold('---D---(H|)', scales);
      const expected = '  0-t-T-T-5-|';
      expectObservable(scaled(clock, scale)).toBe(expected, deltas);
    });
  });

  it('lets go of the scales when the frames end, or when unsubscribed', () => {
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const clock = cold('a-b-c-|', readings);
      const scale = cold('---D---', scales);
      const whole = '     ^-----!';
      const early = '     ^--!';
      const result = scaled(clock, scale);
      expectObservable(result).toBe('0-t-T-|', deltas);
      expectObservable(result, early).toBe('0-t', deltas);
      expectSubscriptions(scale.subscriptions).toBe([whole, early]);
    });
  });

  it.each([
    ['#', 'error'],
    ['N', new RangeError('scaleTime: scale must be a finite number from 0 up, got NaN')],
  ])('errors and lets go of the frames when the scales give %s', (bad, error) => {
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const clock = cold('a-b-c-|', readings);
      const scale = cold(`---${bad}`, scales);
      const subs = '      ^--!';
      const expected = '  0-t#';
      expectObservable(scaled(clock, scale)).toBe(expected, deltas, error);
      expectSubscriptions(clock.subscriptions).toBe(subs);
    });
  });

  it('does not start the frames when the scales fail at once', () => {
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const clock = cold('a-b-|', readings);
      expectObservable(
        scaled(
          clock,
          throwError(() => 'error'),
        ),
      ).toBe('#');
      expectSubscriptions(clock.subscriptions).toBe([]);
    });
  });
});
