import { concat, map, NEVER, startWith, Subject, take } from 'rxjs';
import { type Frame, slowMotion } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { onLoop } from '../loop-marbles';

function startWorld(options = {}) {
  const running = startLoop(options);
  const world = running.loop.timeline('world');
  return { ...running, world, ticks: record(world.tick$) };
}

describe('warp', () => {
  it("emits a factor for each of the parent's advances", () => {
    const frames = ' x---x---x---x------x';
    const factors = '----a---a---(b|)';
    onLoop(frames, (loop, { expectObservable }) => {
      const warp = loop.timeline('world').warp(slowMotion({ scale: 0, duration: 10 }));
      expectObservable(warp).toBe(factors, { a: 0, b: 0.5 });
    });
  });

  it("feeds the effect the parent's advances, counted from its own start", () => {
    const { loop, tick, world } = startWorld();
    const fed: Frame[] = [];
    world.scale = 0.5;
    tick(3);
    world
      .timeline('child')
      .warp(map((frame) => (fed.push(frame), 0)))
      .subscribe();
    tick(2);
    expect(fed).toMatchObject([
      { index: 0, time: 5, delta: 5 },
      { index: 1, time: 10, delta: 5 },
    ]);
    expect(loop.time).toBe(50);
  });

  it.each([0.2, 0])('at %d is over after its duration, on a child and on the loop', (scale) => {
    for (const pick of ['world', 'loop'] as const) {
      const running = startWorld({ hz: 60 });
      const effect = record(running[pick].warp(slowMotion({ scale, duration: 2000 })));
      running.tick(119);
      expect([effect.completed, running.world.rate]).toEqual([false, scale]);
      running.tick();
      expect([effect.completed, running.world.rate]).toEqual([true, 1]);
      expect(running.world.time).toBeCloseTo(2000 * scale, 6);
    }
  });

  it('does nothing until subscribed', () => {
    const { tick, world, ticks } = startWorld();
    const hitStop$ = world.warp(slowMotion({ scale: 0, duration: 10 }));
    tick(2);
    hitStop$.subscribe();
    tick(2);
    expect(ticks.pluck('delta')).toEqual([10, 10, 0, 10]);
  });

  it("counts in its last tick's delta, and has left the rate by then", () => {
    const { tick, world, ticks } = startWorld({ step: 100 });
    const rates = record(world.tick$.pipe(map(() => world.rate)));
    world.warp(slowMotion({ scale: 0.25, duration: 300 })).subscribe();
    for (let i = 0; i < 4; i++) tick();
    expect(ticks.pluck('delta')).toEqual([25, 25, 25, 100]);
    expect(rates.values).toEqual([0.25, 0.25, 1, 1]);
  });

  it('multiplies, and each effect undoes itself alone', () => {
    const { tick, world, ticks } = startWorld();
    world.scale = 2;
    const rates = record(world.rate$);
    world.warp(slowMotion({ scale: 0.5, duration: 20 })).subscribe();
    world.warp(slowMotion({ scale: 0.5, duration: 30 })).subscribe();
    tick(4);
    expect(rates.values).toEqual([2, 0.5, 1, 2]);
    expect(ticks.pluck('delta')).toEqual([5, 5, 10, 20]);
    expect(world.scale).toBe(2);
  });

  it('removes exactly 10 ms with a hit-stop of 10 ms', () => {
    const { loop, tick, world } = startWorld({ hz: 60 });
    world.warp(slowMotion({ scale: 0, duration: 10 })).subscribe();
    tick(3);
    expect(loop.time - world.time).toBeCloseTo(10, 9);
  });

  it('applies from the next tick, and ends on unsubscribing', () => {
    const { loop, clock, world, ticks } = startWorld();
    let effect: ReturnType<typeof record> | undefined;
    loop.ticks({ phase: 'input' }).subscribe(({ index }) => {
      if (index === 0) effect = record(world.warp(() => NEVER.pipe(startWith(0.5))));
      if (index === 2) effect?.stop();
    });
    clock.advance(40);
    expect(ticks.pluck('delta')).toEqual([10, 5, 5, 10]);
  });

  it('counts a factor that comes with the end, and starts a successor after it', () => {
    const { tick, world, ticks } = startWorld();
    const once = (factor: number) =>
      world.warp((frames) =>
        frames.pipe(
          take(1),
          map(() => factor),
        ),
      );
    concat(once(0.5), once(3)).subscribe();
    tick(3);
    expect(ticks.pluck('delta')).toEqual([5, 30, 10]);
  });

  it('tells of its end once every timeline has advanced', () => {
    const { loop, tick } = startLoop();
    const [a, m, z] = [loop.timeline('a'), loop.timeline('m'), loop.timeline('z')];
    const seen: number[] = [];
    const complete = () => {
      seen.push(a.time, m.time, z.time);
      [a, z].forEach((time) => time.pause());
    };
    m.warp(slowMotion({ scale: 1, duration: 30 })).subscribe({ complete });
    tick(4);
    expect([...seen, a.time, z.time]).toEqual([30, 30, 30, 30, 30]);
  });

  it('is frozen by a pause, its own or above', () => {
    const { loop, tick, world } = startWorld();
    const [child, root] = [world, loop].map((time) =>
      record(time.warp(slowMotion({ scale: 1, duration: 100 }))),
    );
    world.pause();
    tick();
    world.resume();
    loop.pause();
    tick();
    expect([child!.values.length, root!.values.length]).toEqual([0, 1]);
  });

  it.each([-1, NaN, Infinity, '2'])('errors alone on the factor %j', (bad) => {
    const { tick, world, ticks } = startWorld();
    const good = record(world.warp(map(() => 0.5)));
    const failing = record(world.warp(map(({ index }) => (index ? (bad as number) : 4))));
    tick(3);
    expect(String(failing.error)).toContain("warp: an effect's factor must be");
    expect(String(failing.error)).toContain(`${bad}`);
    expect(good.values).toHaveLength(3);
    expect(ticks.pluck('delta')).toEqual([20, 5, 5]);
  });

  it('takes factors from any stream', () => {
    const { world } = startWorld();
    const slider = new Subject<number>();
    const rates = record(world.rate$);
    world.warp(() => slider).subscribe();
    slider.next(0.25);
    slider.complete();
    expect(rates.values).toEqual([1, 0.25, 1]);
  });

  it('errors, and leaves no trace, when the effect throws as it starts', () => {
    const { tick, world } = startWorld();
    const failing = record(
      world.warp(() => {
        throw new Error('broken');
      }),
    );
    tick();
    expect([String(failing.error), world.time]).toEqual(['Error: broken', 10]);
  });
});
