import { scan, Subject, take } from 'rxjs';
import { createLoop, snapDelta } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';

/** A loop that has been given these readings. */
function read(readings: Iterable<number>, options = {}) {
  const clock = new Subject<number>();
  const loop = createLoop({ clock, ...options });
  const [ticks, frames] = [record(loop.tick$), record(loop.frame$)];
  loop.start();
  for (const reading of readings) clock.next(reading);
  return { ticks, frames };
}

describe('ticks', () => {
  it.each([24, 30, 59.94, 60, 144, 240])('are the same at %d fps', (fps) => {
    const { clock, loop } = startLoop({ hz: 60 });
    const ticks = record(loop.tick$);
    clock.run({ fps, duration: 10_000 });
    const step = 1000 / 60;
    expect(ticks.values).toEqual(
      Array.from({ length: 600 }, (_, index) => ({
        index,
        time: (index + 1) * step,
        delta: step,
        deltaSeconds: step / 1000,
        timestamp: expect.closeTo((index + 1) * step, 6),
      })),
    );
    expect(loop.time).toBe(600 * step);
  });

  it.each([0, 1.8e12])('come one to a frame for 24 hours, on a clock from %d', (origin) => {
    const clock = new Subject<number>();
    const loop = createLoop({ clock, hz: 60 });
    let [ticks, uneven] = [0, 0];
    loop.tick$.subscribe(() => ticks++);
    loop.start();
    for (let frame = 0; frame <= 5_184_000; frame++) {
      clock.next(origin + (frame * 1000) / 60);
      if (ticks !== frame) uneven++;
    }
    expect({ ticks, uneven }).toEqual({ ticks: 5_184_000, uneven: 0 });
  });

  it('are due within 0.001 ms of their time, and no sooner', () => {
    expect(read([0, 9.9991], { step: 10 }).ticks.values).toHaveLength(1);
    expect(read([0, 9.998], { step: 10 }).ticks.values).toHaveLength(0);
  });

  it('run at full speed when a step is longer than 250 ms', () => {
    const { clock, loop } = startLoop({ hz: 2 });
    clock.run({ fps: 2, duration: 10_000 });
    expect(loop.time).toBe(10_000);
  });

  it('run at full speed from the first frame', () => {
    const { ticks } = read([0, 1000 / 30]);
    expect(ticks.values).toHaveLength(2);
  });

  it('come more often at a higher scale, as long as ever', () => {
    const { clock, loop } = startLoop({ hz: 60 });
    const ticks = record(loop.tick$);
    loop.scale = 4;
    clock.run({ fps: 60, duration: 1000 });
    expect(ticks.pluck('delta')).toEqual(Array(240).fill(1000 / 60));
    expect(ticks.values[1]!.timestamp).toBeCloseTo(1000 / 120);
  });

  it('give the same states at scale 4 as at scale 1', () => {
    const statesAt = (scale: number) => {
      const { clock, loop } = startLoop({ hz: 60 });
      // A driven spring, which any other step, time or count of ticks would move elsewhere.
      const spring = loop.tick$.pipe(
        scan(
          ({ x, speed }, { index, time, deltaSeconds }) => {
            const next = speed + (Math.sin(time / 100) - 40 * x) * deltaSeconds;
            return { index, x: x + next * deltaSeconds, speed: next };
          },
          { index: -1, x: 1, speed: 0 },
        ),
      );
      const states = record(spring);
      loop.scale = scale;
      clock.run({ fps: 144, duration: 4000 / scale });
      return states.values;
    };
    const usual = statesAt(1);
    expect(usual).toHaveLength(240);
    expect(statesAt(4)).toEqual(usual);
  });

  it('see a change of the scale only in the next frame', () => {
    const { clock, loop } = startLoop();
    loop.tick$.pipe(take(1)).subscribe(() => (loop.scale = 0));
    clock.advance(30);
    clock.advance(30);
    expect(loop.time).toBe(30);
  });

  it('lose no time to frames without length', () => {
    const readings = Array.from({ length: 61 }, (_, i) => Math.floor(i / 6) * 100);
    const { ticks, frames } = read(readings);
    expect(ticks.values).toHaveLength(60);
    expect(frames.values.flatMap(Object.values).every(Number.isFinite)).toBe(true);
  });

  it('go on from a reading that went back, and their timestamps do not', () => {
    const { ticks, frames } = read([0, 100, 50, 116], { step: 20 });
    expect(frames.pluck('delta')).toEqual([0, 100, 0, 66]);
    expect(ticks.pluck('timestamp')).toEqual([20, 40, 60, 80, 100, 100, 100, 110]);
  });

  it('end with a clear error when a reading is NaN', () => {
    expect(String(read([0, NaN]).ticks.error)).toMatch(/clock: reading .* got NaN/);
  });

  it('come one to a frame under snapDelta, although readings are rounded', () => {
    const readings = Array.from({ length: 3600 }, (_, i) => Math.round((i * 1000) / 60));
    const { ticks } = read(readings, { pace: snapDelta() });
    const late = ticks.values.filter(({ timestamp }) => timestamp > 2000);
    const framesWithTicks = new Set(
      late.map(({ timestamp }) => readings.findIndex((at) => at >= timestamp)),
    );
    expect(framesWithTicks.size / late.length).toBeGreaterThan(0.99);
    expect(Math.abs(ticks.values.length - 3599)).toBeLessThanOrEqual(1);
  });

  it('may be kept: none is reused or changed', () => {
    const { ticks, frames } = read([0, 10, 20], { step: 10 });
    expect(ticks.pluck('index')).toEqual([0, 1]);
    expect(frames.pluck('time')).toEqual([0, 10, 20]);
  });
});

describe('a stall', () => {
  it('is cut to maxDelta, from its oldest end', () => {
    const { clock, loop, tick } = startLoop({ hz: 60 });
    const [ticks, frames, dropped] = [
      record(loop.tick$),
      record(loop.frame$),
      record(loop.dropped$),
    ];
    clock.advance(60_000);
    expect(ticks.values).toHaveLength(15);
    expect(ticks.values[0]!.timestamp).toBeCloseTo(59_750 + loop.step);
    expect(frames.pluck('delta')).toEqual([250]);
    tick();
    expect(ticks.values).toHaveLength(16);
    expect(dropped.values).toEqual([59_750]);
  });

  it('is worked off with catch-up', () => {
    const { clock, loop } = startLoop({ hz: 60, stall: 'catch-up' });
    const [ticks, dropped] = [record(loop.tick$), record(loop.dropped$)];
    clock.advance(60_000);
    expect(ticks.values).toHaveLength(15);
    for (let frame = 0; frame < 300; frame++) clock.advance(0);
    expect(ticks.values).toHaveLength(3600);
    expect(dropped.values).toEqual([]);
  });

  it('is not worked off during a pause', () => {
    const { clock, loop, tick } = startLoop({ stall: 'catch-up' });
    clock.advance(1000);
    loop.pause();
    const frames = record(loop.frame$);
    tick(2);
    expect([loop.time, ...frames.pluck('delta')]).toEqual([250, 0, 0]);
  });

  it('is measured in game time', () => {
    const { clock, loop } = startLoop();
    loop.scale = 10;
    clock.advance(250);
    expect(loop.time).toBe(250);
  });

  it('leaves real time whole', () => {
    const { clock, loop } = startLoop();
    clock.advance(60_000);
    expect(loop.real.time).toBe(60_000);
  });
});
