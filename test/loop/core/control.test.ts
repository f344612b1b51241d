import { from, map, range, Subject, take } from 'rxjs';
import { createLoop } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';

describe('pausing the loop', () => {
  it("finishes the tick, and holds back the frame's others", () => {
    const { clock, loop } = startLoop();
    loop.tick$.pipe(take(1)).subscribe(() => loop.pause());
    const later = record(loop.ticks({ phase: 'post' }));
    clock.advance(30);
    clock.advance(500);
    expect(later.pluck('index')).toEqual([0]);
    loop.resume();
    clock.advance(0);
    expect(later.pluck('index')).toEqual([0, 1, 2]);
  });

  it('counts held ticks towards maxDelta', () => {
    const { clock, loop } = startLoop({ maxDelta: 50 });
    const dropped = record(loop.dropped$);
    loop.tick$.pipe(take(1)).subscribe(() => loop.pause());
    clock.advance(40);
    loop.resume();
    clock.advance(40);
    expect([loop.time, dropped.values]).toEqual([60, [20]]);
  });

  it('keeps drawing the same picture, while real time goes on', () => {
    const { clock, loop, tick } = startLoop();
    clock.advance(14);
    loop.pause();
    const [frames, real] = [record(loop.frame$), record(loop.real.frame$)];
    tick(2);
    expect(frames.values).toMatchObject([
      { delta: 0, time: 14, alpha: 0.4, index: 2 },
      { delta: 0, time: 14, alpha: 0.4, index: 3 },
    ]);
    expect(real.pluck('delta')).toEqual([10, 10]);
  });
});

describe('stop and start', () => {
  it('release the clock, and skip the gap', () => {
    const clock = new Subject<number>();
    const loop = createLoop({ clock, step: 10 });
    const frames = record(loop.frame$);
    loop.start();
    loop.start();
    [0, 15].forEach((reading) => clock.next(reading));
    loop.stop();
    expect(clock.observed).toBe(false);
    loop.start();
    [9000, 9005].forEach((reading) => clock.next(reading));
    expect(frames.pluck('delta')).toEqual([0, 15, 0, 5]);
    expect(frames.pluck('index')).toEqual([0, 1, 2, 3]);
    expect([loop.time, loop.real.time]).toEqual([20, 20]);
  });

  it("hold back the frame's other ticks", () => {
    const { clock, loop } = startLoop();
    loop.tick$.pipe(take(1)).subscribe(() => loop.stop());
    clock.advance(30);
    expect(loop.time).toBe(10);
    loop.start();
    expect(loop.time).toBe(30);
  });

  it('halt a clock that never yields, after a restart too', () => {
    const loop = createLoop({ clock: range(0, Infinity).pipe(map((n) => n * 10)), step: 10 });
    loop.tick$.subscribe(({ index }) => {
      if (index === 1 || index === 4) loop.stop();
      if (index === 1) loop.start();
    });
    loop.start();
    expect(loop.time).toBe(50);
  });

  it('stay stopped when a waiting restart is taken back', () => {
    const { loop, tick } = startLoop();
    loop.tick$.subscribe(() => {
      loop.stop();
      loop.start();
      loop.stop();
    });
    tick(3);
    expect(loop.time).toBe(10);
  });
});

describe('advance', () => {
  it('steps a paused game, children and all', () => {
    const { loop, tick } = startLoop();
    const [ticks, world] = [record(loop.tick$), loop.timeline('world')];
    loop.pause();
    loop.advance();
    loop.advance(2);
    loop.advance(0);
    expect(ticks.pluck('time')).toEqual([10, 20, 30]);
    expect([world.time, loop.real.time, loop.paused]).toEqual([30, 0, true]);
    const frames = record(loop.frame$);
    tick(2);
    expect(frames.pluck('delta')).toEqual([30, 0]);
  });

  it('needs no clock, and gives finite timestamps', () => {
    const loop = createLoop({ clock: from([100, 110]), step: 10 });
    const ticks = record(loop.tick$);
    loop.advance(2);
    loop.start();
    expect(ticks.pluck('timestamp')).toEqual([0, 0, 110]);
  });
});

describe('ticks and frames never nest', () => {
  function logOf(interrupt: (running: ReturnType<typeof startLoop>) => void, frame = 10) {
    const running = startLoop();
    const { loop, clock } = running;
    const log: string[] = [];
    loop.tick$.subscribe(({ index }) => log.push(`begin ${index}`));
    loop.tick$.pipe(take(1)).subscribe(() => interrupt(running));
    loop.tick$.subscribe(({ index }) => log.push(`end ${index}`));
    loop.frame$.subscribe(() => log.push('draw'));
    clock.advance(frame);
    return log.join(', ');
  }

  it('advance waits', () => {
    expect(logOf(({ loop }) => loop.advance())).toBe('begin 0, end 0, draw, begin 1, end 1');
  });

  it('a restart waits', () => {
    const restart = ({ loop }: ReturnType<typeof startLoop>) => {
      loop.stop();
      loop.start();
    };
    expect(logOf(restart, 20)).toBe('begin 0, end 0, draw, begin 1, end 1, draw');
  });

  it('a reading waits, however many follow one another', () => {
    const clock = new Subject<number>();
    const loop = createLoop({ clock, step: 10 });
    let [depth, deepest] = [0, 0];
    loop.frame$.subscribe(({ index }) => {
      deepest = Math.max(deepest, ++depth);
      if (index < 50_000) clock.next((index + 1) * 10);
      depth--;
    });
    loop.start();
    clock.next(0);
    expect([deepest, loop.time]).toEqual([1, 500_000]);
  });
});
