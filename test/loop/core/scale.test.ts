import { map } from 'rxjs';
import type { Timeline } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { startLoop } from '../../support/loops';

// Nothing here is timed. At these sizes quadratic work takes minutes, and recursion overflows.
const MANY = 100_000;
const times = <T>(count: number, make: (i: number) => T) =>
  Array.from({ length: count }, (_, i) => make(i));

describe('at scale', () => {
  it('100,000 subscribers come and go, in any order', () => {
    const { loop, tick } = startLoop();
    const ran: number[] = [];
    const subscriptions = times(MANY, (i) =>
      loop.ticks({ order: -i }).subscribe(() => ran.push(i)),
    );
    tick();
    for (const subscription of subscriptions) subscription.unsubscribe();
    tick();
    expect([ran.length, ran[0], ran.at(-1)]).toEqual([MANY, MANY - 1, 0]);
  });

  it('50,000 slots run after 50,000 others', () => {
    const { loop, tick } = startLoop();
    let log = '';
    times(MANY, (i) =>
      loop.ticks(i % 2 ? { name: 'a' } : { after: 'a' }).subscribe(() => (log += i % 2)),
    );
    tick();
    expect(log === '1'.repeat(MANY / 2) + '0'.repeat(MANY / 2)).toBe(true);
  });

  it('a chain of 20,000 slots sorts, whichever end comes first', () => {
    for (const idOf of [
      (i: number) => i,
      (i: number) => 19_999 - i,
      (i: number) => (i * 7919) % 20_000,
    ]) {
      const { loop, tick } = startLoop();
      const ran: number[] = [];
      for (const id of times(20_000, idOf)) {
        loop.ticks({ name: `s${id}`, after: `s${id - 1}` }).subscribe(() => ran.push(id));
      }
      tick();
      expect(ran).toEqual(times(20_000, (i) => i));
    }
  });

  it('100,000 timers fire or are cancelled', () => {
    const { loop, tick } = startLoop();
    let fired = 0;
    const timers = times(MANY, (i) => loop.scheduler.schedule(() => fired++, (i * 7919) % 100));
    timers.forEach((timer, i) => i % 2 && timer.unsubscribe());
    tick(10);
    expect(fired).toBe(MANY / 2);
  });

  it('100,000 timelines tick, and are disposed one by one or all at once', () => {
    const { loop, tick } = startLoop();
    let [ticks, completed] = [0, 0];
    const children = times(MANY, (i) => loop.timeline(`t${i}`));
    for (const child of children) {
      child.scale = 2;
      child.tick$.subscribe({ next: () => ticks++, complete: () => completed++ });
    }
    tick();
    for (const child of children.slice(MANY / 2)) child.dispose();
    tick();
    loop.dispose();
    expect([ticks, completed]).toEqual([MANY * 1.5, MANY]);
  });

  it('timelines nest 100,000 deep', () => {
    const { loop, tick } = startLoop();
    let deepest: Timeline = loop;
    for (let i = 0; i < MANY; i++) deepest = deepest.timeline('inner');
    tick();
    loop.dispose();
    expect([deepest.time, deepest.rate]).toEqual([10, 1]);
  });

  it('100,000 effects come and go', () => {
    const { loop, tick } = startLoop();
    const world = loop.timeline('world');
    const effects = times(MANY, (i) => world.warp(map(() => (i % 2 ? 2 : 0.5))).subscribe());
    tick();
    for (const effect of effects) effect.unsubscribe();
    expect([world.time, world.rate]).toEqual([10, 1]);
  });
});
