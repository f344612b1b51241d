import { take } from 'rxjs';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';

describe('a child timeline', () => {
  it('is made on first use', () => {
    const { loop } = startLoop();
    const [world, ui] = [loop.timeline('world'), loop.timeline('ui')];
    expect(loop.timeline('world')).toBe(world);
    expect(loop.children).toEqual([world, ui]);
    expect([loop.name, loop.real.name, world.name]).toEqual(['loop', 'real', 'world']);
  });

  it("advances by its scale of each of the parent's ticks, from its own 0", () => {
    const { loop, tick } = startLoop();
    tick(5);
    const world = loop.timeline('world');
    const enemies = world.timeline('enemies');
    world.scale = 0.5;
    enemies.scale = 4;
    const ticks = record(enemies.tick$);
    tick(2);
    expect(ticks.values).toEqual([
      { index: 0, time: 20, delta: 20, deltaSeconds: 0.02, timestamp: 60 },
      { index: 1, time: 40, delta: 20, deltaSeconds: 0.02, timestamp: 70 },
    ]);
    expect([world.time, enemies.time, enemies.rate]).toEqual([10, 40, 2]);
  });

  it('does not drift', () => {
    const { loop } = startLoop({ hz: 60 });
    const world = loop.timeline('world');
    loop.advance(600_000);
    expect(world.time).toBe(loop.time);
  });

  it('ticks with delta 0 at scale 0', () => {
    const { loop, tick } = startLoop();
    const world = loop.timeline('world');
    world.scale = 0;
    const ticks = record(world.tick$);
    tick(2);
    expect(ticks.pluck('delta')).toEqual([0, 0]);
  });

  it('does not tick, nor do those below it, until every pause is resumed', () => {
    const { loop, tick } = startLoop();
    const world = loop.timeline('world');
    const ticks = record(world.timeline('enemies').tick$);
    world.pause('menu');
    world.pause('menu');
    world.pause('blur');
    tick();
    world.resume('blur');
    world.resume();
    tick();
    expect([world.paused, ticks.values.length, loop.time]).toEqual([true, 0, 20]);
    world.resume('menu');
    tick();
    expect(ticks.values).toMatchObject([{ index: 0, time: 10 }]);
  });

  it('takes a pause or a scale from the next tick, in the same frame', () => {
    const { clock, loop } = startLoop();
    const [a, b] = [loop.timeline('a'), loop.timeline('b')];
    const [aTicks, bTicks] = [record(a.tick$), record(b.tick$)];
    loop.scheduler.schedule(() => {
      a.pause();
      b.scale = 0.5;
    }, 10);
    clock.advance(30);
    expect(aTicks.pluck('delta')).toEqual([10]);
    expect(bTicks.pluck('delta')).toEqual([10, 5, 5]);
  });

  it('is drawn up to its last tick when paused, then has frames of delta 0', () => {
    const { clock, loop } = startLoop();
    const world = loop.timeline('world');
    clock.advance(20);
    world.pause();
    const frames = record(world.frame$);
    clock.run({ fps: 200, duration: 20 });
    world.resume();
    clock.run({ fps: 200, duration: 15 });
    expect(frames.pluck('alpha')).toEqual([0.5, 1, 1, 1, 1, 0, 0.5]);
    expect(frames.pluck('delta')).toEqual([5, 5, 0, 0, 0, 0, 5]);
    expect(frames.pluck('time')).toEqual([15, 20, 20, 20, 20, 20, 25]);
  });

  it('has even frames at its own speed', () => {
    const { clock, loop } = startLoop({ hz: 60 });
    const world = loop.timeline('world');
    world.scale = 0.5;
    clock.advance(20);
    const frames = record(world.frame$);
    clock.run({ fps: 144, duration: 1000 });
    for (const { delta } of frames.values) expect(delta).toBeCloseTo(500 / 144, 9);
    expect(frames.values).toHaveLength(144);
  });

  it('is fresh after disposal', () => {
    const { loop, tick } = startLoop();
    const old = loop.timeline('level');
    old.scale = 3;
    old.pause();
    let fresh = old;
    old.disposed$.subscribe(() => (fresh = loop.timeline('level')));
    old.dispose();
    old.dispose();
    tick();
    expect(loop.children).toEqual([fresh]);
    expect([fresh === old, fresh.scale, fresh.time]).toEqual([false, 1, 10]);
  });
});

describe('real time', () => {
  it('ticks once a frame before the game, with alpha 1, whatever the loop does', () => {
    const { clock, loop } = startLoop();
    const log: string[] = [];
    loop.ticks({ phase: 'input' }).subscribe(() => log.push('game'));
    loop.real.ticks({ phase: 'post' }).subscribe(({ delta }) => log.push(`real ${delta}`));
    const frames = record(loop.real.frame$);
    loop.scale = 2;
    clock.advance(12);
    loop.pause();
    clock.advance(7);
    expect(log).toEqual(['real 12', 'game', 'game', 'real 7']);
    expect(frames.pluck('alpha')).toEqual([1, 1]);
    expect(loop.real.rate).toBe(1);
  });

  it('has children that run while the game is paused', () => {
    const { clock, loop } = startLoop();
    const menu = loop.real.timeline('menu');
    menu.scale = 2;
    const frames = record(menu.frame$);
    loop.pause();
    clock.advance(7);
    expect(frames.values).toMatchObject([{ delta: 14, alpha: 1 }]);
  });
});

describe('rate$', () => {
  it('gives the rate now, and each change from above or within', () => {
    const { loop } = startLoop();
    const world = loop.timeline('world');
    const rates = record(world.rate$);
    world.scale = 2;
    world.scale = 2;
    loop.scale = 0.25;
    loop.pause();
    world.scale = 4;
    loop.resume();
    expect(rates.values).toEqual([1, 2, 0.5, 0, 1]);
    expect(record(world.rate$).values).toEqual([1]);
  });

  it('does not re-enter a subscriber that changes it on the first value', () => {
    const { loop } = startLoop();
    const seen: number[] = [];
    loop.rate$.subscribe((rate) => ((loop.scale = 2), seen.push(rate)));
    expect(seen).toEqual([1, 2]);
  });

  it('keeps changes in order when a subscriber makes one', () => {
    const { loop } = startLoop();
    loop.rate$.pipe(take(2)).subscribe((rate) => rate === 2 && (loop.scale = 3));
    const rates = record(loop.rate$);
    loop.scale = 2;
    expect(rates.values).toEqual([1, 2, 3]);
  });
});
