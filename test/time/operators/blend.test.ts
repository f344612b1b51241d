import { blend } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { itKeepsTheOperatorRules, marbles } from '../../support/marbles';

const pairs = {
  a: { previous: 0, current: 10, alpha: 0.2 },
  b: { previous: 0, current: 10, alpha: 0.9 },
  c: { previous: 10, current: 20, alpha: 0.5 },
};

describe('blend', () => {
  itKeepsTheOperatorRules(
    () => blend<number>((from, to, alpha) => from + (to - from) * alpha),
    pairs,
    { a: 2, b: 9, c: 15 },
  );

  it('errors once when lerp throws', () => {
    const error = new Error('bad lerp');
    const lerp = (): number => {
      throw error;
    };
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const source = cold('-a-b-|', pairs);
      const subs = '       ^!';
      const expected = '   -#';
      expectObservable(source.pipe(blend(lerp))).toBe(expected, {}, error);
      expectSubscriptions(source.subscriptions).toBe(subs);
    });
  });

  it('throws at the call when lerp is not a function', () => {
    expect(() => blend(undefined as never)).toThrow(
      'blend: lerp must be a function, got undefined',
    );
  });
});
