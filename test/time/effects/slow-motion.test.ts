import fc from 'fast-check';
import { slowMotion } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { itKeepsTheOperatorRules, marbles } from '../../support/marbles';
import { display, frame, itRejects, play, readingsOf, sum } from '../frames';

const advances = {
  a: frame(0, 10, 10),
  b: frame(1, 20, 10),
  c: frame(2, 30, 10),
  d: frame(3, 40, 10),
};

describe('slowMotion', () => {
  const { a, b, c } = advances;
  itKeepsTheOperatorRules(
    () => slowMotion({ scale: 0, duration: 100, ease: 20 }),
    { a, b, c },
    { a: 0.8125, b: 0.1875, c: 0 },
  );

  it.each([
    [25, '-0-0-(h|)', '^----!'],
    [20, '-0-(0|)  ', '^--!  '],
    [5, ' -(h|)    ', '^!    '],
    [0, ' -(1|)    ', '^!    '],
  ])('weights the last advance of a %d ms hit-stop, and completes', (duration, expected, subs) => {
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const source = cold('-a-b-c-d-|', advances);
      const factors = source.pipe(slowMotion({ scale: 0, duration }));
      expectObservable(factors).toBe(expected, { 0: 0, h: 0.5, 1: 1 });
      expectSubscriptions(source.subscriptions).toBe(subs);
    });
  });

  it.each([0.2, 0, 3])('holds exactly %d for 2 s, and is over then', (scale) => {
    const factors = play(display(60, 3), slowMotion({ scale, duration: 2000 }));
    expect(factors).toEqual(Array(121).fill(scale));
  });

  it('eases in and out alike', () => {
    const factors = play(
      display(100, 1),
      slowMotion({ scale: 0.2, duration: 200, ease: 50 }),
    ).slice(1);
    expect(factors.slice(5, 15)).toEqual(Array(10).fill(0.2));
    for (let i = 0; i < 5; i++) {
      expect(factors[i]).toBeGreaterThan(factors[i + 1]!);
      expect(factors[i]).toBeCloseTo(factors[19 - i]!, 12);
    }
  });

  it('gives an advance without length the factor of its instant', () => {
    const factors = play([0, 25, 25, 100, 100], slowMotion({ scale: 0, duration: 200, ease: 50 }));
    expect(factors[0]).toBeCloseTo(1, 4);
    expect(factors[2]).toBeCloseTo(0.5, 4);
    expect(factors[4]).toBe(0);
  });

  it('removes the same time for any split into advances', () => {
    const tenths = (max: number) => fc.integer({ min: 0, max: max * 10 }).map((n) => n / 10);
    const anyDeltas = fc.array(tenths(40), { size: 'medium' });
    fc.assert(
      fc.property(anyDeltas, tenths(3), tenths(500), tenths(1), (split, scale, duration, part) => {
        const ease = (duration / 2) * part;
        const deltas = [...split, 500];
        const factors = play(readingsOf(deltas), slowMotion({ scale, duration, ease })).slice(1);
        const removed = sum(factors.map((factor, index) => (1 - factor) * deltas[index]!));
        expect(removed).toBeCloseTo((1 - scale) * (duration - ease), 6);
        expect(Math.min(...factors)).toBeGreaterThanOrEqual(0);
      }),
      { seed: 6, numRuns: 300 },
    );
  });

  const good = { scale: 0.5, duration: 100 };
  itRejects('slowMotion: scale', (scale) => slowMotion({ ...good, scale }), [Infinity, undefined]);
  itRejects('slowMotion: duration', (duration) => slowMotion({ ...good, duration }), [
    Infinity,
    undefined,
  ]);
  itRejects('slowMotion: ease', (ease) => slowMotion({ ...good, ease }), [Infinity, 51]);

  it('throws at the call without options', () => {
    expect(() => slowMotion(0.5 as never)).toThrow(
      'slowMotion: options must be an object, got 0.5',
    );
  });
});
