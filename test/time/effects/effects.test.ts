import fc from 'fast-check';
import { from, map, pipe } from 'rxjs';
import { curve, pulse, ramp, slowMotion, type TimeEffect, toFrames } from 'tickstream';
import { easeIn, easeInOut, easeOut, linear } from 'tickstream/math';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { itKeepsTheOperatorRules } from '../../support/marbles';
import { frame, itRejects, play, readingsOf, sum } from '../frames';

const round = (factor: number) => Math.round(factor * 100) / 100;
const factors = (effect: TimeEffect, deltas: number[]) => play(readingsOf(deltas), effect).slice(1);
const tens = { a: frame(0, 10, 10), b: frame(1, 20, 10), c: frame(2, 30, 10) };
const keys = [
  { time: 0, scale: 0 },
  { time: 20, scale: 1 },
];

describe('ramp', () => {
  itKeepsTheOperatorRules(
    () => pipe(ramp({ to: 0, duration: 20, easing: linear }), map(round)),
    tens,
    {
      a: 0.75,
      b: 0.25,
      c: 0,
    },
  );

  it('holds exactly its target when its end falls between two advances', () => {
    const { loop, tick } = startLoop({ hz: 60 });
    const world = loop.timeline('world');
    const effect = record(world.warp(ramp({ to: 0.3, duration: 105 })));
    tick(100);
    expect(effect.values.slice(7)).toEqual(Array(93).fill(0.3));
    expect([effect.completed, world.rate]).toEqual([false, 0.3]);
    expect(world.time).toBeCloseTo(105 * 0.65 + (loop.time - 105) * 0.3, 3);
    effect.stop();
    expect(world.rate).toBe(1);
  });

  it('eases by default, jumps without a duration, and never goes below 0', () => {
    const eased = factors(ramp({ from: 0, to: 1, duration: 30 }), [10, 10, 10]);
    expect(eased.map(round)).toEqual([0.09, 0.5, 0.91]);
    expect(factors(ramp({ to: 2, duration: 0 }), [10])).toEqual([2]);
    expect(factors(ramp({ to: 0, duration: 10, easing: () => 1.2 }), [10])).toEqual([0]);
  });

  itRejects('ramp: to', (to) => ramp({ to, duration: 1 }), [undefined]);
  itRejects('ramp: from', (start) => ramp({ from: start, to: 1, duration: 1 }));
  itRejects('ramp: duration', (duration) => ramp({ to: 1, duration }), [Infinity]);
});

describe('pulse', () => {
  itKeepsTheOperatorRules(() => pipe(pulse({ hz: 25, amplitude: 0.5 }), map(round)), tens, {
    a: 1.32,
    b: 1.32,
    c: 0.68,
  });

  it('never goes below 0', () => {
    const all = factors(pulse({ hz: 1, amplitude: 3 }), Array(100).fill(10));
    expect([Math.min(...all), round(Math.max(...all))]).toEqual([0, 4]);
  });

  it('ends after its duration, having gained nothing in whole cycles', () => {
    const all = factors(pulse({ hz: 2, amplitude: 1, duration: 1000 }), Array(80).fill(16));
    expect(all).toHaveLength(63);
    expect(sum(all)).toBeCloseTo(63, 6);
  });

  itRejects('pulse: hz', (hz) => pulse({ hz, amplitude: 1 }), [0]);
  itRejects('pulse: amplitude', (amplitude) => pulse({ hz: 1, amplitude }));
  itRejects('pulse: duration', (duration) => pulse({ hz: 1, amplitude: 1, duration }));
});

describe('curve', () => {
  itKeepsTheOperatorRules(() => pipe(curve(keys), map(round)), tens, { a: 0.25, b: 0.75, c: 1 });

  it.each([
    ['hold', [0.25, 0.75, 1, 1]],
    ['loop', [0.25, 0.75, 0.25, 0.75]],
    ['complete', [0.25, 0.75]],
  ] as const)('can %s at its end, from keyframes or a function', (end, expected) => {
    for (const effect of [
      curve(keys, { end }),
      curve((time) => time / 20, { duration: 20, end }),
    ]) {
      expect(factors(effect, [10, 10, 10, 10]).map(round)).toEqual(expected);
    }
  });

  it('is level before its first keyframe, jumps between two at one time, and eases', () => {
    const effect = curve([
      { time: 10, scale: 2 },
      { time: 10, scale: 0 },
      { time: 20, scale: 3, easing: easeIn },
    ]);
    expect(factors(effect, [10, 10, 10]).map(round)).toEqual([2, 1, 3]);
  });

  it('follows a function for ever, and errors on a bad result', () => {
    const seen = record(
      from([0, 10, 20]).pipe(
        toFrames(),
        curve((time) => (time < 19 ? 0.1 : -1)),
      ),
    );
    expect(seen.values).toEqual([0.1, 0.1]);
    expect(String(seen.error)).toMatch(/curve: the function's result .* got -1/);
  });

  it.each([
    [[], {}, 'source must be a function, or an array of one keyframe or more'],
    [
      [
        { time: 5, scale: 1 },
        { time: 4, scale: 1 },
      ],
      {},
      'keyframes[1].time must be at least the one before (5), got 4',
    ],
    [
      [{ time: 0, value: 1 }],
      {},
      'keyframes[0].scale must be a finite number from 0 up, got undefined',
    ],
    [[{ time: 0, scale: 1 }], { end: 'loop' }, 'duration must be a positive number, got 0'],
    [keys, { end: 'bounce' }, 'end must be one of "hold", "loop", "complete", got "bounce"'],
    [() => 1, { end: 'loop' }, 'duration must be given when end is "loop"'],
  ])('refuses %j with %j', (source, options, message) => {
    expect(() => curve(source as never, options as never)).toThrow(`curve: ${message}`);
  });
});

describe('every effect', () => {
  const effects = {
    ramp: ramp({ to: 0.1, duration: 333 }),
    pulse: pulse({ hz: 3, amplitude: 1.5 }),
    curve: curve([...keys, { time: 170, scale: 0 }], { end: 'loop' }),
  };

  it.each(Object.entries(effects))('%s lets the same time pass, however it is cut', (_, effect) => {
    const passed = (deltas: number[]) =>
      sum(factors(effect, deltas).map((factor, i) => factor * deltas[i]!));
    const cuts = fc.array(
      fc.integer({ min: 0, max: 600 }).map((n) => n / 10),
      { minLength: 20, maxLength: 60 },
    );
    const property = fc.property(cuts, (deltas) => {
      const even = Array<number>(200).fill(sum(deltas) / 200);
      expect(Math.abs(passed(deltas) - passed(even))).toBeLessThan(0.2);
    });
    fc.assert(property, { seed: 5, numRuns: 50 });
  });

  it('leaves real time and its children at full speed', () => {
    const { loop, tick } = startLoop();
    const [world, menu] = [loop.timeline('world'), loop.real.timeline('menu')];
    loop.warp(slowMotion({ scale: 0.2, duration: 1000 })).subscribe();
    tick(50);
    expect([world.time, loop.real.time, menu.time, menu.rate]).toEqual([100, 500, 500, 1]);
  });
});

it.each([
  [linear, 0.25],
  [easeIn, 0.0625],
  [easeOut, 0.4375],
  [easeInOut, 0.15625],
])('easing %# runs from 0 to 1', (easing, atQuarter) => {
  expect([0, 0.25, 1].map((progress) => easing(progress))).toEqual([0, atQuarter, 1]);
});
