import fc from 'fast-check';
import { of, pipe } from 'rxjs';
import { fixedStep, scaleTime, type StepWindow } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { itKeepsTheOperatorRules } from '../../support/marbles';
import { collect, frame, itRejects, play, readingsOf, sum } from '../frames';

const ticksOf = (windows: StepWindow[]) => windows.flatMap(({ ticks }) => ticks);

describe('fixedStep', () => {
  const [a, b, c] = [frame(0, 4, 4), frame(1, 12, 8), frame(2, 37, 25)];
  itKeepsTheOperatorRules(
    () => fixedStep({ step: 10 }),
    { a, b, c },
    {
      a: { frame: a, ticks: [], alpha: 0.4, dropped: 0 },
      b: { frame: b, ticks: [frame(0, 10, 10)], alpha: 0.2, dropped: 0 },
      c: { frame: c, ticks: [frame(1, 20, 10), frame(2, 30, 10)], alpha: 0.7, dropped: 0 },
    },
  );

  it('takes a tick as due within 0.001 ms', () => {
    const windows = play([0, 9.998, 9.9995], fixedStep({ step: 10 }));
    expect(windows.map(({ ticks }) => ticks.length)).toEqual([0, 0, 1]);
    expect(windows[2]!.alpha).toBe(0);
  });

  it('drops the oldest time of a stall', () => {
    const windows = play([0, 1000], fixedStep({ step: 10, maxDelta: 30 }));
    expect(ticksOf(windows).map(({ timestamp }) => timestamp)).toEqual([980, 990, 1000]);
    expect(windows[1]!.dropped).toBe(970);
  });

  it('drops nothing when maxDelta is Infinity', () => {
    expect(ticksOf(play([0, 60_000], fixedStep({ maxDelta: Infinity })))).toHaveLength(3600);
  });

  it("stamps ticks on the clock's time when frames are scaled", () => {
    const windows = play([100, 120], pipe(scaleTime(2), fixedStep({ step: 10 })));
    expect(ticksOf(windows).map(({ timestamp }) => timestamp)).toEqual([105, 110, 115, 120]);
  });

  it('errors on a frame whose delta is NaN', () => {
    expect(() => collect(of(frame(0, 0, NaN)).pipe(fixedStep()))).toThrow(
      "fixedStep: a frame's delta must be a finite number from 0 up, got NaN",
    );
  });

  describe('for any frames and options', () => {
    const micros = (max: number) => fc.integer({ min: 0, max: max * 1000 }).map((n) => n / 1000);
    const anyDeltas = fc.array(fc.oneof(micros(40), micros(2000), fc.constant(0)), {
      size: 'medium',
    });
    const anyHz = fc.integer({ min: 1, max: 240 });
    const anySteps = fc.integer({ min: 10, max: 200 }).map((tenths) => tenths / 10);

    it('conserves time: ticks, alpha and dropped add up to the frames', () => {
      fc.assert(
        fc.property(anyDeltas, anyHz, anySteps, (deltas, hz, steps) => {
          const step = 1000 / hz;
          const maxDelta = steps * step;
          let spent = 0;
          for (const window of play(readingsOf(deltas), fixedStep({ hz, maxDelta }))) {
            const { frame, ticks, alpha, dropped } = window;
            spent += ticks.length * step + dropped;
            expect(Math.abs(spent + alpha * step - frame.time)).toBeLessThan(0.0011);
            expect(alpha >= 0 && alpha < 1).toBe(true);
            expect(ticks.length).toBeLessThanOrEqual(Math.ceil(steps));
            if (frame.delta <= maxDelta) expect(dropped).toBe(0);
          }
        }),
        { seed: 3 },
      );
    });

    it('works off all the time with catch-up', () => {
      fc.assert(
        fc.property(anyDeltas, anyHz, (deltas, hz) => {
          const idle = Array<number>(Math.ceil(sum(deltas) / 100)).fill(0);
          const windows = play(
            readingsOf([...deltas, ...idle]),
            fixedStep({ hz, stall: 'catch-up' }),
          );
          const spent = ((ticksOf(windows).length + windows.at(-1)!.alpha) * 1000) / hz;
          expect(Math.abs(spent - sum(deltas))).toBeLessThan(0.0011);
          expect(sum(windows.map(({ dropped }) => dropped))).toBe(0);
        }),
        { seed: 4 },
      );
    });

    it('gives exact times, and finite timestamps that never decrease, though readings go back', () => {
      const anyStall = fc.constantFrom('drop', 'catch-up');
      fc.assert(
        fc.property(fc.array(micros(1000)), anyHz, anyStall, (readings, hz, stall) => {
          const ticks = ticksOf(play(readings, fixedStep({ hz, stall })));
          const stamps = ticks.map(({ timestamp }) => timestamp);
          expect(ticks).toEqual(
            stamps.map((at, i) => frame(i, (i + 1) * (1000 / hz), 1000 / hz, at)),
          );
          expect(stamps).toEqual(stamps.filter(Number.isFinite).sort((x, y) => x - y));
        }),
        { seed: 5 },
      );
    });
  });

  itRejects('fixedStep: hz', (hz) => fixedStep({ hz }), [0, Infinity, 100_001]);
  itRejects('fixedStep: step', (step) => fixedStep({ step }), [0, Infinity, 0.001]);
  itRejects('fixedStep: maxDelta', (maxDelta) => fixedStep({ maxDelta }), [0, 16]);
  itRejects('fixedStep: stall', (stall) => fixedStep({ stall }));

  it.each([
    [{ hz: 60, step: 10 }, 'step must be left out when hz (60) is given, got 10'],
    [{ stall: 'skip' }, 'stall must be one of "drop", "catch-up", got "skip"'],
    [60, 'options must be an object, got 60'],
    [null, 'options must be an object, got null'],
  ])('throws at the call for %j', (options, message) => {
    expect(() => fixedStep(options as never)).toThrow(`fixedStep: ${message}`);
  });
});
