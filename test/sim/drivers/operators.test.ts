import { map, Subject } from 'rxjs';
import { lerp } from 'tickstream/math';
import { blendStates, simulate } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { onLoop } from '../../loop/loop-marbles';
import { record, startLoop } from '../../support/loops';
import { idle, race, running } from '../games';

const digits = Object.fromEntries([...Array(10).keys()].map((n) => [n, n]));
// Ticks:       ----1---2---3---4
const frames = 'x-x-x-x-x-x-x-x-x';

describe('match.run', () => {
  const check = (input: string, subscription: string, expected: string, inputSubs: string) =>
    onLoop(frames, (loop, { cold, expectObservable, expectSubscriptions }) => {
      const match = simulate({ ...race, hz: 250 }, { loop });
      const input$ = cold(input, { r: running, i: idle });
      const place$ = input$.pipe(
        match.run,
        map(({ current }) => current.places[0]),
      );
      expectObservable(place$, subscription).toBe(expected, digits);
      expectSubscriptions(input$.subscriptions).toBe(inputSubs);
    });

  it('steps with the latest input', () => {
    const input = '   -r--------i--r---';
    const expected = '----1---2---2---3';
    check(input, '^', expected, '^');
  });

  it('runs without input', () => {
    const input = '   -----------------';
    const expected = '----0---0---0---0';
    check(input, '^', expected, '^');
  });

  it('outlasts its input', () => {
    const input = '   -r----|';
    const subs = '    ^-----!';
    const expected = '----1---1---1---1';
    check(input, '^', expected, subs);
  });

  it("passes on its input's error", () => {
    const input = '   -r----#';
    const subs = '    ^-----!';
    const expected = '----1-#';
    check(input, '^', expected, subs);
  });

  it('lets go of its input when unsubscribed early', () => {
    const input = '   -r-------';
    const subs = '    ^--------!';
    const expected = '----1---2';
    check(input, subs, expected, subs);
  });
});

describe('match.runAs', () => {
  const check = (first: string, second: string, subscription: string, expected: string[]) =>
    onLoop(frames, (loop, { cold, expectObservable }) => {
      const match = simulate({ ...race, hz: 250 }, { loop });
      const placeOf = (seat: number, input: string) =>
        cold(input, { r: running, i: idle }).pipe(
          match.runAs(seat),
          map(({ current }) => current.places[seat]),
        );
      expectObservable(placeOf(0, first)).toBe(expected[0]!, digits);
      expectObservable(placeOf(1, second), subscription).toBe(expected[1]!, digits);
    });

  it('steps each seat with its own input, in one run', () => {
    const first = '   -r--------i------';
    const second = '  ------r----------';
    const place0 = '  ----1---2---2---2';
    const place1 = '  ----0---1---2---3';
    check(first, second, '^', [place0, place1]);
  });

  it("outlasts one seat's input", () => {
    const first = '   -r---------------';
    const second = '  -r----|';
    const place0 = '  ----1---2---3---4';
    const place1 = '  ----1---1---1---1';
    check(first, second, '^', [place0, place1]);
  });

  it("passes an input's error to that seat alone", () => {
    const first = '   -r---------------';
    const second = '  -r----#';
    const place0 = '  ----1---2---3---4';
    const place1 = '  ----1-#';
    check(first, second, '^', [place0, place1]);
  });

  it('leaves the other seat playing when unsubscribed early', () => {
    const first = '   -r---------------';
    const second = '  -r-------';
    const subs = '    ^--------!';
    const place0 = '  ----1---2---3---4';
    const place1 = '  ----1---2';
    check(first, second, subs, [place0, place1]);
  });
});

describe('blendStates', () => {
  it('blends within each pair, though a correction came between two', () => {
    onLoop(frames, (loop, { expectObservable }) => {
      const starts = [0, 2, 6, 7];
      const pairs = loop.tick$.pipe(
        map(({ index }) => ({ previous: starts[index]!, current: starts[index]! + 2 })),
      );
      expectObservable(pairs.pipe(blendStates(loop, lerp))).toBe('----0-1-2-3-6-7-7', digits);
    });
  });

  it.each([
    ['draws a pair from outside a tick as its current state', '-a---', '^', '--8-8-8-8-8-8-8-8'],
    ['completes with its source', '-a---|', '^', '--8-8|'],
    ['completes with an empty source', '-|', '^', '-|'],
    ['draws nothing before a pair', '-', '^', '-'],
    ['passes on an error', '-a-#', '^', '--8#'],
    ['stops when unsubscribed', '-a', '^----!', '--8-8'],
  ])('%s', (_, source, subscription, expected) => {
    onLoop(frames, (loop, { cold, expectObservable }) => {
      const pairs = cold(source, { a: { previous: 0, current: 8 } });
      expectObservable(pairs.pipe(blendStates(loop, lerp)), subscription).toBe(expected, digits);
    });
  });

  it('holds still when a tick brings no pair, and fails when the lerp throws', () => {
    const { clock, loop } = startLoop();
    const pairs = new Subject<{ previous: number; current: number }>();
    const drawn = record(pairs.pipe(blendStates(loop, lerp)));
    const failed = record(pairs.pipe(blendStates(loop, () => JSON.parse('{'))));
    const once = loop.tick$.subscribe(() => pairs.next({ previous: 10, current: 20 }));
    clock.advance(15);
    once.unsubscribe();
    clock.advance(10);
    expect(drawn.values).toEqual([15, 20]);
    expect(failed.error).toBeInstanceOf(SyntaxError);
  });
});
