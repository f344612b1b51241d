import fc from 'fast-check';
import { manualClock } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { record } from '../../support/loops';
import { marbles } from '../../support/marbles';
import { itRejects } from '../../time/frames';

describe('manualClock', () => {
  it('gives each subscriber its reading at once, then one for each advance', () => {
    marbles(({ cold, expectObservable }) => {
      const advances = cold('--x---y---x-|', { x: 10, y: 0 });
      const earlySubs = '    ^-------!';
      const early = '        0-a---a';
      const lateSubs = '     ----^';
      const late = '         ----a-a---b--';
      const clock = manualClock();
      advances.subscribe((delta) => clock.advance(delta));
      expectObservable(clock, earlySubs).toBe(early, { 0: 0, a: 10 });
      expectObservable(clock, lateSubs).toBe(late, { a: 10, b: 20 });
    });
  });

  it('moves without subscribers and without drift, apart from other clocks', () => {
    const clock = manualClock();
    for (let i = 0; i < 100_000; i++) clock.advance(0.1);
    expect(clock.now).toBe(10_000);
    expect(manualClock().now).toBe(0);
  });

  it.each([
    [100, 30, [0, 10, 20, 30]],
    [100, 25, [0, 10, 20, 25]],
    [100, 4, [0, 4]],
    [100, 0, [0]],
  ])('runs at %d fps for %d ms', (fps, duration, expected) => {
    const clock = manualClock();
    const readings = record(clock);
    clock.run({ fps, duration });
    expect(readings.values).toEqual(expected);
  });

  it('adds no frame for float error in the duration', () => {
    for (let frames = 1; frames <= 200; frames++) {
      const clock = manualClock();
      const readings = record(clock);
      clock.run({ fps: 60, duration: frames * (1000 / 60) });
      expect(readings.values.length).toBe(frames + 1);
    }
  });

  it('ends each run exactly on its duration', () => {
    const anyRun = fc.record({
      fps: fc.constantFrom(24, 59.94, 60, 144, 240),
      duration: fc.integer({ min: 0, max: 5000 }),
    });
    fc.assert(
      fc.property(fc.array(anyRun), (runs) => {
        const clock = manualClock();
        let total = 0;
        for (const run of runs) {
          clock.run(run);
          expect(clock.now).toBe((total += run.duration));
        }
      }),
      { seed: 7 },
    );
  });

  it('makes an advance from a subscriber wait, so that all see readings in order', () => {
    const clock = manualClock();
    clock.subscribe((reading) => reading === 10 && clock.advance(5));
    const seen: number[][] = [];
    clock.subscribe((reading) => seen.push([reading, clock.now]));
    clock.advance(10);
    expect(seen).toEqual([0, 10, 15].map((reading) => [reading, reading]));
  });

  itRejects('advance: delta', (delta) => manualClock().advance(delta), [Infinity, undefined]);
  itRejects('run: fps', (fps) => manualClock().run({ fps, duration: 1 }), [0, Infinity, undefined]);
  itRejects('run: duration', (duration) => manualClock().run({ fps: 1, duration }), [
    Infinity,
    undefined,
  ]);

  it('throws when run is given no options', () => {
    expect(() => manualClock().run(60 as never)).toThrow('run: options must be an object, got 60');
  });
});
