import fc from 'fast-check';
import { pipe } from 'rxjs';
import { limitRate, scaleTime } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { itKeepsTheOperatorRules } from '../../support/marbles';
import { deltasOf, display, frame, itRejects, play, readingsOf, sum } from '../frames';

describe('limitRate', () => {
  itKeepsTheOperatorRules(
    () => limitRate(50),
    { a: frame(0, 0, 0), b: frame(1, 10, 10), c: frame(2, 20, 10) },
    { a: frame(0, 0, 0), c: frame(1, 20, 20) },
  );

  it('puts skipped time into the next frame', () => {
    expect(deltasOf(play([0, 10, 20, 30, 40, 50], limitRate(40)))).toEqual([0, 30, 20]);
  });

  it.each([60, 75, 144])(
    'gives 60 ± 1 frames in each second at %d fps, and loses no time',
    (fps) => {
      const readings = display(fps, 20, { start: 1234.56, grain: 0.1 });
      const frames = play(readings, limitRate(60));
      for (let second = 0; second < 20; second++) {
        const count = frames.filter(({ time }) => Math.floor(time / 1000) === second).length;
        expect(Math.abs(count - 60)).toBeLessThanOrEqual(1);
      }
      for (const { time, timestamp } of frames)
        expect(time).toBeCloseTo(timestamp - readings[0]!, 6);
    },
  );

  it.each([
    [60, 0.1],
    [60, 1],
    [59.94, 0.1],
    [59.94, 1],
    [59, 1],
    [30, 1],
  ])('skips nothing under a cap of 60 at %d fps, rounded to %d ms', (fps, grain) => {
    const readings = display(fps, 60, { start: 0.37, grain });
    expect(play(readings, limitRate(60)).length).toBe(readings.length);
  });

  it('keeps its average when frames are uneven', () => {
    const deltas = Array.from({ length: 1000 }, (_, index) => (index % 2 ? 18 : 10));
    const frames = play(readingsOf(deltas), limitRate(60));
    expect(Math.abs(frames.length - 14 * 60)).toBeLessThanOrEqual(1);
  });

  it('lets no burst through after a stall', () => {
    const frames = play(readingsOf([1000, 5, 5, 5, 5, 5, 5, 5, 5]), limitRate(50));
    expect(deltasOf(frames)).toEqual([0, 1000, 20, 20]);
  });

  it('goes on from a reading that goes back', () => {
    expect(deltasOf(play([900, 920, 0, 10, 20], limitRate(50)))).toEqual([0, 20, 20]);
  });

  it('counts by the clock, so frames go on while time is scaled to 0', () => {
    expect(play(display(100, 1), pipe(scaleTime(0), limitRate(50)))).toHaveLength(51);
  });

  it('loses no time and keeps to its cap, whatever the frames', () => {
    const anyDeltas = fc.array(fc.double({ min: 0, max: 60, noNaN: true }), { size: 'medium' });
    fc.assert(
      fc.property(anyDeltas, fc.integer({ min: 1, max: 500 }), (deltas, fps) => {
        const frames = play(readingsOf([...deltas, 1000]), limitRate(fps));
        const total = sum(deltas) + 1000;
        expect(sum(deltasOf(frames))).toBeCloseTo(total, 6);
        frames.forEach(({ index, time, timestamp }, position) => {
          expect(index).toBe(position);
          expect(time).toBeCloseTo(timestamp, 6);
          expect(index).toBeLessThanOrEqual(((time + 1.001) * fps) / 1000);
        });
      }),
      { seed: 1 },
    );
  });

  itRejects('limitRate: fps', limitRate, [0, Infinity, undefined]);
});
