import { interval, of } from 'rxjs';
import { createCooldown, onTick } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { onLoop } from '../loop-marbles';

describe('createCooldown', () => {
  it.each([
    ['drops what comes too soon', '-a---b---c---d---e', '----a-------c-------e'],
    ['passes on an empty source', '|', '|'],
    ['passes on silence', '-', '-'],
    ['passes on an error', '-a---#', '----a#'],
  ])('has a gate that %s', (_, source, expected) => {
    onLoop('x---x---x---x---x---x', (loop, { hot, expectObservable }) => {
      expectObservable(hot(source).pipe(onTick(loop), createCooldown(loop, 8).gate)).toBe(expected);
    });
  });

  it('is shared by its users, and can be reset', () => {
    const reload = createCooldown(startLoop().loop, 100);
    const use = () => record(of('shot').pipe(reload.gate)).values.length;
    expect([reload.ready, use(), use(), reload.ready]).toEqual([true, 1, 0, false]);
    reload.reset();
    expect([reload.progress, use()]).toEqual([1, 1]);
  });

  it("runs on its timeline's time", () => {
    const { loop, tick } = startLoop();
    const world = loop.timeline('world');
    const reload = createCooldown(world, 100);
    of(0).pipe(reload.gate).subscribe();
    world.scale = 0.5;
    tick(10);
    world.pause();
    tick(100);
    expect([reload.progress, reload.ready]).toEqual([0.5, false]);
  });

  it('loses no tick to float error, and no period to tick rounding', () => {
    const { loop, tick } = startLoop({ hz: 60 });
    const held = record(loop.tick$.pipe(createCooldown(loop, 250).gate));
    const timed = record(interval(20, loop.scheduler).pipe(createCooldown(loop, 20).gate));
    tick(600);
    expect(held.pluck('index')).toEqual(Array.from({ length: 40 }, (_, i) => i * 15));
    expect(timed.values).toHaveLength(500);
  });

  it('shows a HUD its progress between ticks, only when it changes, until the end', () => {
    const { clock, loop } = startLoop();
    const reload = createCooldown(loop, 20);
    const progress = record(reload.progress$);
    of(0).pipe(onTick(loop), reload.gate).subscribe();
    clock.run({ fps: 200, duration: 100 });
    loop.dispose();
    expect([progress.values, progress.completed]).toEqual([[1, 0, 0.25, 0.5, 0.75, 1], true]);
  });

  it('never shows progress going back to a HUD that joins in mid-wait', () => {
    const { clock, loop } = startLoop();
    const reload = createCooldown(loop, 100);
    of(0).pipe(reload.gate).subscribe();
    clock.advance(32);
    const progress = record(reload.progress$);
    clock.advance(3);
    expect(progress.values).toEqual([0.2, 0.25]);
  });

  it('refuses a bad duration', () => {
    expect(() => createCooldown(startLoop().loop, 0)).toThrow(/createCooldown: duration .* got 0/);
  });
});
