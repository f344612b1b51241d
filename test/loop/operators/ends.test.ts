import { finalize, map, NEVER, type Observable, Subject, take, takeUntil } from 'rxjs';
import { createLoop, interpolate, type Loop, onFrame, onTick } from 'tickstream';
import { lerp } from 'tickstream/math';
import { describe, expect, it } from 'vitest';
import { isCollected, record, startLoop } from '../../support/loops';
import { collectUncaught } from '../../support/uncaught';

const broken = () => {
  throw new Error('broken');
};

function everyStream(loop: Loop) {
  const world = loop.timeline('world');
  const streams: Observable<unknown>[] = [loop, loop.real, world, loop.real.timeline('ui')].flatMap(
    (time) => [
      time.tick$,
      time.frame$,
      time.rate$,
      time.tick$.pipe(takeUntil(loop.disposed$)),
      NEVER.pipe(onTick(time)),
      NEVER.pipe(onFrame(time)),
      NEVER.pipe(interpolate(time, lerp)),
    ],
  );
  return [...streams, loop.dropped$, world.warp(() => NEVER)];
}

describe('an error', () => {
  it('ends its own pipeline and no other', () => {
    const { loop, tick } = startLoop();
    const failing = record(loop.tick$.pipe(map(broken)));
    const other = record(loop.tick$);
    tick(2);
    expect([failing.error, other.values.length]).toEqual([new Error('broken'), 2]);
  });

  it('is reported as uncaught when nobody handles it, from a teardown too', async () => {
    const uncaught = collectUncaught();
    const { loop, tick } = startLoop();
    loop.tick$.pipe(map(broken)).subscribe();
    loop.frame$.pipe(take(1)).subscribe(broken);
    loop.tick$.pipe(map(broken), finalize(broken)).subscribe({ error: () => {} });
    loop.tick$.pipe(finalize(broken)).subscribe();
    const other = record(loop.tick$);
    tick(2);
    loop.dispose();
    expect([other.values.length, other.completed]).toEqual([2, true]);
    const errors = await uncaught();
    expect(errors.length).toBeGreaterThanOrEqual(3);
    for (const error of errors) expect(String(error)).toContain('broken');
  });
});

describe("the clock's end", () => {
  function connect() {
    const clock = new Subject<number>();
    const loop = createLoop({ clock });
    loop.start();
    return { clock, loop, streams: everyStream(loop), disposed: record(loop.disposed$) };
  }

  it('disposes the loop', () => {
    const { clock, streams, disposed } = connect();
    const early = streams.map(record);
    clock.complete();
    for (const seen of [...early, ...streams.map(record)]) expect(seen.completed).toBe(true);
    expect([disposed.values.length, disposed.completed]).toEqual([1, true]);
  });

  it('reaches every stream when it is an error, and disposed$ does not mask it', () => {
    const { clock, loop, streams, disposed } = connect();
    const early = streams.map(record);
    clock.error('lost');
    for (const seen of [...early, record(loop.tick$)]) expect(seen.error).toBe('lost');
    expect(disposed.values).toHaveLength(1);
  });

  it('is reported as uncaught when it is an error that nobody hears', async () => {
    const uncaught = collectUncaught();
    connect().clock.error('lost');
    expect(await uncaught()).toEqual(['lost']);
  });

  it('waits for the frame that is running', () => {
    const { clock, loop } = connect();
    loop.tick$.subscribe(() => clock.complete());
    const frames = record(loop.frame$);
    [0, 20].forEach((reading) => clock.next(reading));
    expect([frames.values.length, frames.completed]).toEqual([2, true]);
  });
});

describe('dispose', () => {
  it("completes a timeline's streams and its children's, and no others", () => {
    const { loop, tick } = startLoop();
    const level = loop.timeline('level');
    const enemies = level.timeline('enemies');
    const ended = [level.tick$, enemies.frame$, enemies.warp(() => NEVER), enemies.disposed$].map(
      (it) => record<unknown>(it),
    );
    const other = record(loop.timeline('other').tick$);
    level.dispose();
    tick();
    expect(ended.map(({ completed }) => completed)).toEqual([true, true, true, true]);
    expect([other.values.length, other.completed, level.time]).toEqual([1, false, 0]);
  });

  it('leaves a timeline whose streams, and new children, have already ended', () => {
    const level = startLoop().loop.timeline('level');
    level.dispose();
    const late = level.timeline('late');
    expect([record(level.tick$).completed, record(late.tick$).completed]).toEqual([true, true]);
    expect([record(late.disposed$).values.length, level.children]).toEqual([1, []]);
  });

  it('stops the loop for good, in mid-frame too', () => {
    const { clock, loop } = startLoop();
    loop.tick$.subscribe(() => loop.dispose());
    const later = record(loop.ticks({ phase: 'post' }));
    clock.advance(30);
    loop.start();
    loop.advance();
    clock.advance(30);
    expect([later.values, later.completed, loop.time]).toEqual([[], true, 10]);
  });

  it('releases the clock', () => {
    const clock = new Subject<number>();
    const loop = createLoop({ clock });
    loop.start();
    loop.dispose();
    expect(clock.observed).toBe(false);
  });

  it('does not pile up timelines in a stopped loop', async () => {
    const loop = createLoop({ clock: NEVER });
    const first = new WeakRef(loop.timeline('level'));
    for (let i = 0; i < 10; i++) loop.timeline('level').dispose();
    expect([await isCollected(first), loop.children]).toEqual([true, []]);
  });

  it('leaves nothing of a timeline or a subscriber in a running loop', async () => {
    const { loop, tick } = startLoop();
    for (let i = 0; i < 10; i++) loop.timeline(`kept ${i}`).ticks({ after: 'gone' }).subscribe();
    const use = () => {
      const level = loop.timeline('level');
      level
        .ticks({ name: 'gone' })
        .pipe(
          map(() => 0),
          interpolate(level, lerp),
        )
        .subscribe(() => level.time);
      level.scheduler.schedule(() => level.time, 1e6);
      level.warp(map(() => level.scale)).subscribe();
      tick();
      level.dispose();
      return new WeakRef(level);
    };
    const level = use();
    tick();
    expect(await isCollected(level)).toBe(true);
    expect(loop.children).toHaveLength(10);
  });
});
