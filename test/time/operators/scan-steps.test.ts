import { scanSteps, type StepWindow } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { itKeepsTheOperatorRules, marbles } from '../../support/marbles';
import { frame } from '../frames';

function windowOf(indices: number[], alpha = 0): StepWindow {
  const ticks = indices.map((index) => frame(index, (index + 1) * 10, 10));
  return { frame: frame(0, 0, 0), ticks, alpha, dropped: 0 };
}
const pair = <T>(previous: T, current: T, alpha = 0) => ({ previous, current, alpha });
const windows = { 0: windowOf([]), 1: windowOf([0]), 2: windowOf([1, 2]) };

describe('scanSteps', () => {
  itKeepsTheOperatorRules(
    () => scanSteps((state, tick) => state + tick.index, '>'),
    { a: windowOf([0], 0.1), b: windowOf([], 0.6), c: windowOf([1, 2], 0.3) },
    { a: pair('>', '>0', 0.1), b: pair('>', '>0', 0.6), c: pair('>01', '>012', 0.3) },
  );

  it('emits the last two states once a frame, however many ticks it had', () => {
    marbles(({ cold, expectObservable }) => {
      const source = cold('0-1-0-2-|', windows);
      const expected = '   a-b-b-c-|';
      const pairs = { a: pair(0, 0), b: pair(0, 1), c: pair(2, 3) };
      expectObservable(source.pipe(scanSteps((n) => n + 1, 0))).toBe(expected, pairs);
    });
  });

  it('errors when the rules throw', () => {
    const error = new Error('bad rule');
    const reduce = (): number => {
      throw error;
    };
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const source = cold('0-1-2-|', windows);
      const subs = '       ^-!';
      const expected = '   a-#';
      expectObservable(source.pipe(scanSteps(reduce, 0))).toBe(expected, { a: pair(0, 0) }, error);
      expectSubscriptions(source.subscriptions).toBe(subs);
    });
  });

  it('throws at the call when reduce is not a function', () => {
    expect(() => scanSteps(0 as never, 0)).toThrow('scanSteps: reduce must be a function, got 0');
  });
});
