import { map, pipe, range } from 'rxjs';
import {
  blend,
  clampDelta,
  fixedStep,
  limitRate,
  scaleTime,
  scanSteps,
  snapDelta,
  type StepWindow,
  type Tick,
  toFrames,
} from 'tickstream';
import { describe, expect, it } from 'vitest';
import { display, play, readingsOf } from '../frames';

const countsOf = (windows: StepWindow[]) => windows.map(({ ticks }) => ticks.length);
const repeat = <T>(count: number, value: T) => Array<T>(count).fill(value);

/** A spring, whose state shows any difference in the ticks. */
const spring = ({ x, v }: { x: number; v: number }, { deltaSeconds, time }: Tick) => ({
  x: x + v * deltaSeconds,
  v: v + (time / 1000 - 40 * x) * deltaSeconds,
});

function simulate(readings: number[], scale = 1) {
  const steps = pipe(scaleTime(scale), fixedStep());
  return {
    ticks: play(readings, steps).flatMap(({ ticks }) =>
      ticks.map((tick) => ({ ...tick, timestamp: 0 })),
    ),
    state: play(readings, pipe(steps, scanSteps(spring, { x: 1, v: 0 }))).at(-1)!.current,
  };
}

describe('the plain operators together', () => {
  const tenSeconds = (readings: number[]) => [...readings.filter((time) => time < 10_000), 10_000];
  const uneven = readingsOf(Array.from({ length: 500 }, (_, i) => ((i * 7919) % 997) / 11));

  it.each([
    ...[24, 30, 59.94, 144, 240].map((fps) => [`${fps} fps`, display(fps, 10)] as const),
    ['uneven frames', uneven] as const,
  ])('give the same ticks and state at %s as at 60 fps, bit for bit', (_, readings) => {
    const result = simulate(tenSeconds(readings));
    expect(result.ticks).toHaveLength(600);
    expect(result).toEqual(simulate(display(60, 10)));
  });

  it('give one tick in each frame for 24 h, on a clock that counts from 1970', () => {
    const start = Date.UTC(2030, 0, 1);
    let irregular = 0;
    let last: Tick | undefined;
    range(0, 5_184_001)
      .pipe(
        map((index) => start + (index * 1000) / 60),
        toFrames(),
        fixedStep(),
      )
      .subscribe(({ frame, ticks }) => {
        if (frame.index && ticks.length !== 1) irregular++;
        last = ticks[0];
      });
    expect(irregular).toBe(0);
    expect(last).toMatchObject({ index: 5_183_999, time: 5_184_000 * (1000 / 60) });
  });

  it('draw a constant speed evenly at 144 fps', () => {
    const positions = play(
      display(144, 2),
      pipe(
        fixedStep(),
        scanSteps((x, { delta }) => x + delta, 0),
        blend((from, to, alpha) => from + (to - from) * alpha),
      ),
    );
    for (let i = 5; i < positions.length; i++) {
      expect(positions[i]! - positions[i - 1]!).toBeCloseTo(1000 / 144, 9);
    }
  });

  it('run 15 ticks after a gap of 60 s, drop the rest, and go on as normal', () => {
    const windows = play([0, ...display(60, 0.05, { start: 60_000 })], fixedStep());
    expect(countsOf(windows)).toEqual([0, 15, 1, 1, 1]);
    expect(windows.map(({ dropped }) => dropped)).toEqual([0, 59_750, 0, 0, 0]);
  });

  it('work off all 3,600 ticks of that gap with catch-up', () => {
    const windows = play(
      [0, ...display(60, 5, { start: 60_000 })],
      fixedStep({ stall: 'catch-up' }),
    );
    // Each frame gains 14 ticks on the clock.
    expect(countsOf(windows)).toEqual([0, ...repeat(257, 15), 2, ...repeat(43, 1)]);
    expect(windows.at(-1)!.ticks[0]!.index + 1).toBe(3600 + 300);
  });

  it('simulate at most maxDelta of a 250 ms frame at scale 10', () => {
    const windows = play([0, 250], pipe(scaleTime(10), fixedStep()));
    expect(countsOf(windows)).toEqual([0, 15]);
    expect(windows[1]!.dropped).toBe(2250);
  });

  it('run at full speed with hz 2 at 2 fps', () => {
    expect(countsOf(play(display(2, 10), fixedStep({ hz: 2 })))).toEqual([0, ...repeat(20, 1)]);
  });

  it('give the same ticks and states at scale 4, in a quarter of the time', () => {
    expect(simulate(display(60, 1), 4)).toEqual(simulate(display(60, 4)));
  });

  it('run at full speed from the first frame at 30 fps', () => {
    expect(countsOf(play(display(30, 1), fixedStep()))).toEqual([0, ...repeat(30, 2)]);
  });

  it.each([
    ['scaleTime', scaleTime(1)],
    ['clampDelta', clampDelta(100)],
    ['limitRate', limitRate(60)],
    ['snapDelta', snapDelta()],
  ])('lose no time to deltas of 0 through %s', (_, pace) => {
    const deltas = repeat(50, [0, 0, 0, 0, 0, 100]).flat();
    const windows = play(readingsOf(deltas), pipe(pace, fixedStep()));
    const ticks = windows.flatMap((window) => window.ticks);
    expect(ticks).toHaveLength(300);
    const numbers = [
      ...windows.map(({ alpha }) => alpha),
      ...ticks.map(({ timestamp }) => timestamp),
    ];
    expect(numbers.every(Number.isFinite)).toBe(true);
  });
});
