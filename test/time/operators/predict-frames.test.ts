import { map, pipe } from 'rxjs';
import { predictFrames } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { itKeepsTheOperatorRules } from '../../support/marbles';
import { frame, itRejects, play, readingsOf } from '../frames';

const predict = (deltas: number[]) => play(readingsOf(deltas), predictFrames()).at(-1)!;

describe('predictFrames', () => {
  itKeepsTheOperatorRules(
    () =>
      pipe(
        predictFrames({ samples: 2 }),
        map(({ nextDelta }) => nextDelta),
      ),
    { a: frame(0, 10, 10), b: frame(1, 30, 20), c: frame(2, 60, 30) },
    { a: 10, b: 15, c: 25 },
  );

  it('guesses 60 fps until it has seen a frame with a length', () => {
    expect([predict([]).nextDelta, predict([40]).nextDelta]).toEqual([1000 / 60, 40]);
  });

  it('looks back 30 frames', () => {
    expect(predict([40, ...Array(29).fill(10)]).nextDelta).toBe(11);
    expect(predict([40, ...Array(30).fill(10)]).nextDelta).toBe(10);
  });

  it('tells the time n frames ahead', () => {
    const prediction = predict([10, 30]);
    expect([0, 1, 5].map((frames) => prediction.timeAfter(frames))).toEqual([40, 60, 140]);
    expect(() => prediction.timeAfter(-1)).toThrow(/timeAfter: frames .* got -1/);
  });

  it('ignores a stall, but not a slow clock or frames without length', () => {
    expect(predict([10, 10, 60_000]).nextDelta).toBe(10);
    expect(predict([500, 500]).nextDelta).toBe(500);
    expect(predict([120, 0, 0, 0, 0, 0]).nextDelta).toBe(20);
  });

  itRejects('predictFrames: samples', (samples) => predictFrames({ samples }), [0, 1001]);
});
