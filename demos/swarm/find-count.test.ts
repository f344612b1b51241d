import { TestScheduler } from 'rxjs/testing';
import { expect, it } from 'vitest';
import { findCount } from './find-count';

const readings = { q: { fps: 60, cpu: 2 }, s: { fps: 20, cpu: 2 }, b: { fps: 60, cpu: 15 } };

it.each([
  ['climbs to the most on a quick device', 'qqqqq', '247|'],
  ['stays at the least on a slow one', 'sssq', '1-|'],
  ['steps back when frames stay slow', 'qqsssq', '24--(2|)'],
  ['steps back when the thread stays busy', 'qqbbbq', '24--(2|)'],
  ['is not put off by a hiccup', 'qssqqq', '2--47|'],
])('findCount %s', (_, source, counts) => {
  const scheduler = new TestScheduler((actual, expected) => expect(actual).toEqual(expected));
  scheduler.run(({ cold, expectObservable }) => {
    const count$ = cold(source, readings).pipe(findCount(1, 7));
    expectObservable(count$).toBe(counts, { 1: 1, 2: 2, 4: 4, 7: 7 });
  });
});
