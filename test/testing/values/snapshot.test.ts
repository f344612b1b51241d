import { map } from 'rxjs';
import { checkFrameRates } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { failureOf } from '../failure';

/** A check whose one tick emits what `make` returns. It is told whether this is the first run. */
function check(make: (isFirst: boolean) => unknown) {
  let runs = 0;
  return checkFrameRates(
    (loop) => {
      const isFirst = runs++ === 0;
      return loop.tick$.pipe(map(() => make(isFirst)));
    },
    { fps: [30], duration: 20 },
  );
}

function ring(x: number) {
  const node = { next: {}, x };
  node.next = { next: node };
  return node;
}

class Ship {}

describe('comparing results', () => {
  it.each<[string, unknown, unknown, string, string]>([
    ['', 0, -0, '0', '-0'],
    ['.x', { x: NaN }, { x: 1n }, 'NaN', '1n'],
    ['["a b"]', { 'a b': undefined }, {}, 'undefined', 'nothing'],
    ['.extra', {}, { extra: [1] }, 'nothing', '[1]'],
    ['[1]', [1], [1, 2], 'nothing', '2'],
    ['.get("a").hp', new Map([['a', { hp: 1 }]]), new Map([['a', { hp: 2 }]]), '1', '2'],
    ['.keys()[0].id', new Map([[{ id: 1 }, 0]]), new Map([[{ id: 2 }, 0]]), '1', '2'],
    ['.values()[0]', new Map([[{}, 1]]), new Map([[{}, 2]]), '1', '2'],
    ['[0]', new Set([1, 2]), new Set([2, 1]), '1', '2'],
    ['[1]', Float32Array.of(NaN, 0), Float32Array.of(NaN, -0), '0', '-0'],
    ['[0]', Uint8Array.of(1).buffer, Uint8Array.of(2).buffer, '1', '2'],
    ['', Int8Array.of(1), Uint8Array.of(1), 'Int8Array [1]', 'Uint8Array [1]'],
    ['', new Ship(), {}, 'Ship {}', '{}'],
    ['.getTime()', new Date(1), new Date(2), '1', '2'],
    ['.x', ring(1), ring(2), '1', '2'],
  ])('finds the difference at result%s', (path, a, b, left, right) => {
    const lines = failureOf(() => check((isFirst) => (isFirst ? a : b))).message.split('\n');
    expect(lines.slice(0, 4)).toEqual([
      `checkFrameRates: results first differ at tick 0 (16.67 ms), in result${path}`,
      '',
      `  one frame a tick  ${left}`,
      `  30 fps            ${right}`,
    ]);
  });

  it('finds none in NaN, cycles, closures, the order of fields or a long chain', () => {
    const make = (isFirst: boolean) => {
      let chain = {};
      for (let i = 0; i < 20_000; i++) chain = { chain };
      return [NaN, ring(1), () => {}, isFirst ? { a: 1, b: 2 } : { b: 2, a: 1 }, chain];
    };
    expect(check(make).count).toBe(1);
  });

  it('sees containers as they were, though they end up equal', () => {
    for (const make of [() => new Float64Array(1), () => Buffer.alloc(1), () => [0]]) {
      const run = () =>
        checkFrameRates((loop) => {
          const cells = make();
          loop.frame$.subscribe(() => cells[0]!++);
          loop.disposed$.subscribe(() => (cells[0] = 0));
          return loop.tick$.pipe(map(() => cells));
        });
      expect(run).toThrow(/first differ at tick 0 .* in result\[0\]/);
    }
  });
});
