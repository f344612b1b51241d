import fc from 'fast-check';
import { pipe } from 'rxjs';
import { fixedStep, type Frame, snapDelta } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { itKeepsTheOperatorRules } from '../../support/marbles';
import { deltasOf, display, frame, play, readingsOf } from '../frames';

const STARTS = Array.from({ length: 40 }, (_, index) => 5000 + index * 0.437);

const share = <T>(values: T[], test: (value: T) => boolean) =>
  values.filter(test).length / values.length;
/** How far the frames' time ever is from the clock's. */
const worstError = (frames: Frame[]) =>
  Math.max(
    ...frames.map(({ time, timestamp }) => Math.abs(timestamp - frames[0]!.timestamp - time)),
  );
const isPeriodOf = (fps: number) => (frame: Frame) => Math.abs(frame.delta - 1000 / fps) < 0.03;

describe('snapDelta', () => {
  const frames = { a: frame(0, 17, 17), b: frame(1, 33, 16), c: frame(2, 50, 17) };
  itKeepsTheOperatorRules(snapDelta, frames, frames);

  it('emits whole periods, two for a missed frame', () => {
    const warmUp = display(60, 2, { grain: 1 });
    const readings = [
      ...warmUp,
      ...readingsOf([17, 16, 17, 33, 17])
        .slice(1)
        .map((t) => t + 2000),
    ];
    const deltas = deltasOf(play(readings, snapDelta())).slice(-5);
    expect(deltas).toEqual([1, 1, 1, 2, 1].map((periods) => periods * (1000 / 60)));
  });

  it('leaves the first 15 deltas alone, in every subscription', () => {
    const operator = snapDelta();
    const readings = display(60, 1, { grain: 1 });
    for (const frames of [play(readings, operator), play(readings, operator)]) {
      expect(frames.slice(0, 16).map(({ time }) => time)).toEqual(readings.slice(0, 16));
      expect(frames[16]!.delta).toBe(1000 / 60);
    }
  });

  it.each([60, 59.94, 75, 144])(
    'gives one tick in 99 of 100 frames at %d fps, from any start',
    (fps) => {
      for (const start of STARTS) {
        const readings = display(fps, 20, { start, grain: 1 });
        const windows = play(readings, pipe(snapDelta(), fixedStep({ hz: Math.round(fps) })));
        const settled = windows.filter(({ frame }) => frame.time > 2000);
        expect(share(settled, ({ ticks }) => ticks.length === 1)).toBeGreaterThanOrEqual(0.99);
        expect(worstError(windows.map(({ frame }) => frame))).toBeLessThan(1000 / fps);
      }
    },
  );

  it.each([30, 59.94, 60, 75, 120, 144, 165, 240, 280, 360])(
    'finds the period at %d fps',
    (fps) => {
      for (const start of STARTS.slice(0, 5)) {
        const frames = play(display(fps, 10, { start, grain: 1 }), snapDelta());
        const settled = frames.filter(({ time }) => time > 2000);
        expect(share(settled, isPeriodOf(fps))).toBeGreaterThanOrEqual(0.99);
        expect(worstError(frames)).toBeLessThan(1000 / fps);
      }
    },
  );

  it('keeps one tick a period at 60 fps when some frames are missed', () => {
    for (const start of STARTS) {
      const readings = display(60, 20, { start, grain: 1 }).filter((_, index) => index % 23 !== 22);
      const windows = play(readings, pipe(snapDelta(), fixedStep())).slice(120);
      const even = share(
        windows,
        ({ frame, ticks }) => ticks.length === Math.round(frame.delta * 0.06),
      );
      expect(even).toBeGreaterThanOrEqual(0.99);
    }
  });

  it.each([
    [60, 144],
    [144, 60],
    [60, 75],
    [120, 60],
    [60, 120],
  ])('follows a change of display from %d to %d fps', (before, after) => {
    const readings = [
      ...display(before, 5, { grain: 1 }),
      ...display(after, 10, { start: 5000, grain: 1 }).slice(1),
    ];
    const frames = play(readings, snapDelta());
    const settled = frames.filter(({ timestamp }) => timestamp > 7500);
    expect(share(settled, isPeriodOf(after))).toBeGreaterThanOrEqual(0.99);
    expect(worstError(frames)).toBeLessThan(1000 / 60);
  });

  it('leaves frames without a steady beat alone', () => {
    const deltas = Array.from({ length: 300 }, (_, index) => [5, 11, 19, 30, 47][index % 5]!);
    expect(deltasOf(play(readingsOf(deltas), snapDelta()))).toEqual([0, ...deltas]);
  });

  it('loses no time and never goes back, whatever the frames', () => {
    const beat = fc.record({
      period: fc.integer({ min: 2, max: 50 }),
      jitters: fc.array(fc.integer({ min: -10, max: 10 }), { maxLength: 200, size: 'max' }),
      gap: fc.integer({ min: 0, max: 5000 }),
    });
    fc.assert(
      fc.property(fc.array(beat, { maxLength: 5 }), (beats) => {
        const deltas = beats.flatMap(({ period, jitters, gap }) => [
          ...jitters.map((jitter) => period + jitter / 10),
          gap,
        ]);
        const frames = play(readingsOf(deltas), snapDelta());
        expect(Math.min(...deltasOf(frames))).toBe(0);
        expect(worstError(frames)).toBeLessThan(Math.max(0, ...beats.map((b) => b.period)) + 1);
      }),
      { seed: 2 },
    );
  });
});
