import { clampDelta } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { itKeepsTheOperatorRules } from '../../support/marbles';
import { deltasOf, frame, itRejects, play, readingsOf } from '../frames';

describe('clampDelta', () => {
  itKeepsTheOperatorRules(
    () => clampDelta(50),
    { a: frame(0, 16, 16), b: frame(1, 916, 900), c: frame(2, 932, 16) },
    { a: frame(0, 16, 16), b: frame(1, 66, 50, 916), c: frame(2, 82, 16, 932) },
  );

  it('shortens only the frames that are longer than max', () => {
    const frames = play(readingsOf([10, 20, 700, 10, 100]), clampDelta(100));
    expect(deltasOf(frames)).toEqual([0, 10, 20, 100, 10, 100]);
  });

  itRejects('clampDelta: max', clampDelta, [0, Infinity, undefined]);
});
