import { map, switchMap, take } from 'rxjs';
import { clampDelta } from 'tickstream';
import { frameStats, spikes } from 'tickstream/devtools';
import { describe, expect, it } from 'vitest';
import { onLoop } from '../../loop/loop-marbles';
import { record, startLoop } from '../../support/loops';
import { rig } from '../rig';

describe('frameStats', () => {
  it.each([
    ['emits for each frame with a length', {}, 'x-x---x-x|', '^', '--a---b-b|'],
    ['emits less often on request', { every: 2 }, 'x-x---x-x|', '^', '------b--|'],
    ['waits for frames', {}, '-', '^', '-'],
    ["passes on the clock's error", {}, 'x-x#', '^', '--a#'],
    ['can be unsubscribed', {}, 'x-x---x', '^--!', '--a'],
  ])('%s', (_, options, frames, span, expected) => {
    onLoop(frames, (loop, { expectObservable }) => {
      const means = frameStats(loop, { window: 2, ...options }).pipe(map(({ mean }) => mean));
      expectObservable(means, span).toBe(expected, { a: 2, b: 3 });
    });
  });

  it('has exact figures over its window, and totals since subscription', () => {
    const { clock, loop } = rig();
    const stats = record(frameStats(loop, { window: 200 }));
    clock.advance(1250);
    // 1 to 200 ms, shuffled.
    for (let i = 0; i < 200; i++) clock.advance(((i * 37) % 200) + 1);
    expect(stats.values.at(-1)).toEqual({
      frames: 201,
      dropped: 1000,
      fps: 1000 / 100.5,
      min: 1,
      mean: 100.5,
      max: 200,
      p95: 190,
      p99: 198,
      onePercentLow: 1000 / 199.5,
      ticksPerFrame: 10.05,
    });
  });

  it('measures wall time under a paused game, and does not see a stop', () => {
    const { clock, loop } = rig();
    const stats = record(frameStats(loop));
    loop.pause();
    clock.advance(20);
    loop.stop();
    clock.advance(5000);
    loop.start();
    expect(stats.values).toMatchObject([{ fps: 50, p99: 20, onePercentLow: 50, ticksPerFrame: 0 }]);
  });

  it('sees a stall that the pace hides, as spikes does', () => {
    const { clock, loop } = startLoop({ pace: clampDelta(20) });
    const [stats, seen] = [record(frameStats(loop)), record(spikes(loop, { now: () => 0 }))];
    [16, 500, 16].forEach((delta) => clock.advance(delta));
    expect([stats.values.at(-1)!.max, seen.pluck('duration')]).toEqual([500, [500]]);
  });

  it('does not charge a frame with the ticks of one that it joined half-way', () => {
    const { clock, loop } = rig();
    const stats = record(
      loop.tick$.pipe(
        take(1),
        switchMap(() => frameStats(loop)),
      ),
    );
    [50, 10].forEach((delta) => clock.advance(delta));
    expect(stats.pluck('ticksPerFrame')).toEqual([1]);
  });

  it('refuses bad arguments at the call', () => {
    const { loop } = rig();
    expect(() => frameStats(loop.timeline('a') as never)).toThrow(
      'frameStats: loop must be a loop',
    );
    expect(() => frameStats(loop, { window: 0 })).toThrow(/window .* got 0/);
    expect(() => frameStats(loop, { window: 1e6 })).toThrow(/window must be at most 100000/);
    expect(() => frameStats(loop, { every: NaN })).toThrow(/every .* got NaN/);
  });
});

describe('spikes', () => {
  it.each([
    ['reports frames over 1.5 times the target', 'x-x--x---x-x|', '^', '---------a--|'],
    ["passes on the clock's error", 'x-x#', '^', '---#'],
    ['can be unsubscribed', 'x-----x', '^--!', ''],
  ])('%s', (_, frames, span, expected) => {
    onLoop(frames, (loop, { expectObservable }) => {
      const lengths = spikes(loop, { target: 2, now: () => 0 }).pipe(
        map(({ duration }) => duration),
      );
      expectObservable(lengths, span).toBe(expected, { a: 4 });
    });
  });

  it('blames the slots of the frame that took the time, not of the one that came late', () => {
    const { clock, loop, now, spend } = rig();
    const seen = record(spikes(loop, { now }));
    loop.ticks({ name: 'ai' }).subscribe(({ index }) => spend(index === 1 ? 30 : 1));
    loop.frames({ name: 'render', phase: 'draw' }).subscribe(() => spend(2));
    loop.tick$.subscribe(() => spend(0.5));
    loop.ticks({ name: 'idle' }).subscribe();
    loop.scheduler.schedule(() => spend(4), 10);
    [20, 50, 10].forEach((delta) => clock.advance(delta));
    expect(seen.values).toEqual([
      {
        index: 1,
        duration: 50,
        work: 38,
        ticks: 2,
        systems: [],
        slots: [
          { name: 'ai', stage: 'logic', work: 31 },
          { name: 'timers', stage: 'timers', work: 4 },
          { name: 'render', stage: 'draw', work: 2 },
          { name: undefined, stage: 'logic', work: 1 },
        ],
      },
    ]);
  });

  it('reports long work although the clock hides it', () => {
    const { loop, tick, now, spend } = rig();
    const seen = record(spikes(loop, { now, target: 10 }));
    loop.tick$.subscribe(({ index }) => spend(index ? 15 : 16));
    tick(3);
    expect(seen.pluck('duration')).toEqual([16]);
  });

  it('refuses a bad target', () => {
    expect(() => spikes(rig().loop, { target: 0 })).toThrow(/spikes: target .* got 0/);
  });
});
