import fc from 'fast-check';
import { map, pipe } from 'rxjs';
import { smoothDelta } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { itKeepsTheOperatorRules } from '../../support/marbles';
import { deltasOf, frame, itRejects, play, readingsOf, sum } from '../frames';

const smooth = (deltas: number[]) => deltasOf(play(readingsOf(deltas), smoothDelta())).slice(1);
const repeat = (delta: number, count: number) => Array<number>(count).fill(delta);

describe('smoothDelta', () => {
  itKeepsTheOperatorRules(
    () =>
      pipe(
        smoothDelta({ samples: 2, decay: 0.5 }),
        map(({ delta }) => Math.round(delta)),
      ),
    { a: frame(0, 10, 10), b: frame(1, 50, 40), c: frame(2, 60, 10) },
    { a: 10, b: 30, c: 20 },
  );

  it.each([30, 60, 144])('leaves a steady %d fps alone, from the first frame', (fps) => {
    expect(smooth(repeat(1000 / fps, 30))).toEqual(
      repeat(1000 / fps, 30).map((it) => expect.closeTo(it, 9)),
    );
  });

  it('spreads a spike over 10 frames, with weights that decay by 0.9', () => {
    const total = (1 - 0.9 ** 10) / 0.1;
    const spread = repeat(0, 10).map((_, age) =>
      expect.closeTo(16 + (100 * 0.9 ** age) / total, 9),
    );
    expect(smooth([16, 116, ...repeat(16, 10)])).toEqual([16, ...spread, expect.closeTo(16, 9)]);
  });

  it('loses no time to frames without length', () => {
    expect(sum(smooth(repeat(0, 50).flatMap(() => [0, 0, 0, 0, 0, 100])))).toBeCloseTo(5000, 6);
  });

  it('stands still in a pause, and gives what it owes afterwards', () => {
    const smoothed = smooth([16, 116, 0, 0, ...repeat(16, 10)]);
    expect([smoothed[2], smoothed[3], sum(smoothed)]).toEqual([0, 0, expect.closeTo(292, 9)]);
  });

  it('loses no time, whatever came before a steady rate', () => {
    const property = fc.property(
      fc.array(fc.nat(200)),
      fc.integer({ min: 4, max: 50 }),
      (rough, steady) => {
        const deltas = [...rough, ...repeat(steady, 400)];
        const smoothed = smooth(deltas);
        expect(sum(smoothed)).toBeCloseTo(sum(deltas), 3);
        expect(Math.min(...smoothed)).toBeGreaterThanOrEqual(0);
      },
    );
    fc.assert(property, { seed: 6, numRuns: 50 });
  });

  itRejects('smoothDelta: samples', (samples) => smoothDelta({ samples }), [0, 1.5, 1001]);
  itRejects('smoothDelta: decay', (decay) => smoothDelta({ decay }), [0, 1.1]);
});
