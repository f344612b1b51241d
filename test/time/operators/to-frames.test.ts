import { from } from 'rxjs';
import { toFrames } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { itKeepsTheOperatorRules, marbles } from '../../support/marbles';
import { collect, deltasOf, frame } from '../frames';

const framesOf = (readings: number[]) => collect(from(readings).pipe(toFrames()));

describe('toFrames', () => {
  itKeepsTheOperatorRules(
    toFrames,
    { a: 500, b: 516, c: 550 },
    { a: frame(0, 0, 0, 500), b: frame(1, 16, 16, 516), c: frame(2, 50, 34, 550) },
  );

  it('gives delta 0 for a reading that goes back, and goes on from it', () => {
    expect(deltasOf(framesOf([0, 100, 50, 116]))).toEqual([0, 100, 0, 66]);
    expect(framesOf([500, 600, 550, 616]).map(({ time }) => time)).toEqual([0, 100, 100, 166]);
  });

  it('takes readings below zero', () => {
    expect(deltasOf(framesOf([-30, -10, 5]))).toEqual([0, 20, 15]);
  });

  it.each([
    [NaN, new RangeError('clock: reading must be a finite number, got NaN')],
    [Infinity, new RangeError('clock: reading must be a finite number, got Infinity')],
    ['16', new TypeError('clock: reading must be a finite number, got "16"')],
  ])('errors on the reading %s, and lets go of the clock', (bad, error) => {
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const clock = cold('-a-x-a-|', { a: 0, x: bad as number });
      const subs = '      ^--!';
      const expected = '  -a-#';
      expectObservable(clock.pipe(toFrames())).toBe(expected, { a: frame(0, 0, 0) }, error);
      expectSubscriptions(clock.subscriptions).toBe(subs);
    });
  });

  it('adds deltas up without drift', () => {
    // Each pair of readings adds 0.1. A plain sum of these ends at 10000.000000018848.
    const readings = Array.from({ length: 200_000 }, (_, index) => (index % 2) * 0.1);
    expect(framesOf(readings).at(-1)!.time).toBe(10_000);
  });
});
