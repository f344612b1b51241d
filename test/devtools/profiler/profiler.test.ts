import { map, of, take, tap } from 'rxjs';
import { createProfiler, frameStats } from 'tickstream/devtools';
import { describe, expect, it } from 'vitest';
import { record } from '../../support/loops';
import { itKeepsTheOperatorRules } from '../../support/marbles';
import { collectUncaught } from '../../support/uncaught';
import { rig } from '../rig';

function setUp(options = {}) {
  const running = rig();
  const profiler = createProfiler(running.loop, { now: running.now, ...options });
  const summary = () =>
    profiler.rows().map(({ name, count, total, self }) => `${name} ×${count} ${total}/${self}`);
  return { ...running, profiler, summary };
}
const broken = () => {
  throw new Error('broken');
};

describe('slots', () => {
  it('are timed without being asked, made before the profiler or after', () => {
    const { loop, tick, now, spend } = rig();
    loop.ticks({ name: 'ai' }).subscribe(({ index }) => spend(index + 1));
    const profiler = createProfiler(loop, { now });
    loop.real.frames({ name: 'hud' }).subscribe(() => spend(2));
    tick(150);
    expect(profiler.rows()).toEqual([
      {
        name: 'ai',
        count: 150,
        total: 11_325,
        self: 11_325,
        min: 1,
        max: 150,
        mean: 75.5,
        recentMean: 100.5,
      },
      { name: 'hud', count: 150, total: 300, self: 300, min: 2, max: 2, mean: 2, recentMean: 2 },
    ]);
  });

  it("go by their phase when unnamed, beside timers, and a paused timeline's do not count", () => {
    const { loop, tick, spend, summary } = setUp();
    const paused = loop.timeline('paused');
    paused.pause();
    paused.ticks({ name: 'asleep' }).subscribe(() => spend(100));
    loop.tick$.subscribe(() => spend(1));
    loop.real.ticks({ phase: 'post' }).subscribe(() => spend(2));
    loop.scheduler.schedule(() => spend(7), 20);
    tick(2);
    expect(summary()).toEqual(['timers ×2 7/7', 'post ×2 4/4', 'logic ×2 2/2']);
  });

  it('run in the same order, and fail alone, as without it', () => {
    const play = (profiled: boolean) => {
      const { loop, tick } = profiled ? setUp() : rig();
      const log: unknown[] = [];
      loop.ticks({ name: 'a', after: 'b' }).subscribe(() => log.push('a'));
      loop.tick$.pipe(map(broken)).subscribe({ error: () => log.push('error') });
      loop
        .ticks({ name: 'b' })
        .pipe(take(1))
        .subscribe(() => loop.tick$.subscribe(() => log.push('new')));
      loop.frame$.subscribe(() => log.push('frame'));
      tick(2);
      return log.join(' ');
    };
    expect([play(true), play(false)]).toEqual(Array(2).fill('a error frame a new frame'));
  });
});

describe('scopes', () => {
  it('nest, in slots and each other, and return the result', () => {
    const { loop, tick, spend, profiler, summary } = setUp();
    const inner = () => profiler.scope('path', () => (spend(4), 'found'));
    const results = record(
      loop
        .ticks({ name: 'ai' })
        .pipe(map(() => (spend(1), profiler.scope('plan', () => (spend(2), inner() + inner()))))),
    );
    tick();
    expect(results.values).toEqual(['foundfound']);
    expect(summary()).toEqual(['ai ×1 11/1', 'plan ×1 10/2', 'path ×2 8/8']);
  });

  it('count time once when they nest under one name', () => {
    const { spend, profiler } = setUp();
    const descend = (depth: number): unknown =>
      profiler.scope('walk', () => (spend(1), depth && descend(depth - 1)));
    descend(2);
    expect(profiler.rows()).toMatchObject([
      { count: 3, total: 3, self: 3, min: 1, max: 3, mean: 2 },
    ]);
  });

  it('close when their body throws, as a callback or with using', () => {
    const { spend, profiler, summary } = setUp();
    expect(() => profiler.scope('callback', () => (spend(2), broken()))).toThrow('broken');
    expect(() => {
      using _ = profiler.scope('using');
      spend(1);
      broken();
    }).toThrow('broken');
    expect(summary()).toEqual(['callback ×1 2/2', 'using ×1 1/1']);
  });

  it('end with their slot if left open, and only once', () => {
    const { loop, tick, spend, profiler, summary } = setUp();
    const opened = record(
      loop.ticks({ name: 'ai' }).pipe(
        map(() => profiler.scope('leak')),
        tap(() => spend(3)),
      ),
    );
    tick();
    spend(50);
    opened.values[0]!.end();
    expect(summary()).toEqual(['ai ×1 3/0', 'leak ×1 3/3']);
  });

  it('are not counted if still open when a frame starts, and spoil no others', () => {
    const { tick, spend, profiler, summary } = setUp();
    const stray = profiler.scope('path');
    profiler.scope('test', () => (tick(), profiler.scope('path', () => spend(3))));
    stray.end();
    expect(summary().sort()).toEqual(['path ×1 3/3', 'test ×1 3/0']);
  });

  it('refuse bad arguments', () => {
    const { profiler, loop } = setUp();
    expect(() => profiler.scope('')).toThrow('scope: name must be a non-empty string');
    expect(() => profiler.scope('a', 5 as never)).toThrow('scope: body must be a function, got 5');
    expect(() => createProfiler(loop, { userTiming: 1 as never })).toThrow(/userTiming .* got 1/);
  });
});

describe('measure', () => {
  itKeepsTheOperatorRules(
    () => setUp().profiler.measure<number>('x'),
    { a: 1, b: 2, c: 3 },
    { a: 1, b: 2, c: 3 },
  );

  it('times what is downstream, so that two of them bracket a step', () => {
    const { spend, profiler, summary } = setUp();
    of(1, 2)
      .pipe(
        tap(() => spend(100)),
        profiler.measure('think'),
        tap(() => spend(3)),
        profiler.measure('act'),
      )
      .subscribe(() => spend(1));
    expect(summary()).toEqual(['think ×2 8/6', 'act ×2 2/2']);
  });
});

describe('output', () => {
  it('is a table sorted by total, with names as text', () => {
    const { spend, profiler } = setUp();
    profiler.scope('a\nb', () => spend(0.25));
    profiler.scope('__proto__', () => spend(12));
    expect(profiler.table().split('\n')).toEqual([
      'name       count  total ms    self     min     max    mean  last 100',
      '__proto__      1    12.000  12.000  12.000  12.000  12.000    12.000',
      'a\\x0ab         1     0.250   0.250   0.250   0.250   0.250     0.250',
    ]);
  });

  it('is a trace in microseconds, parents first', () => {
    const { loop, tick, spend, profiler } = setUp();
    loop.ticks({ name: 'ai' }).subscribe(() => profiler.scope('"path"', () => spend(1.5)));
    spend(2);
    tick();
    const { traceEvents } = JSON.parse(profiler.trace());
    const span = { ph: 'X', ts: 2000, dur: 1500, pid: 1, tid: 1 };
    expect(traceEvents.filter(({ ph }: typeof span) => ph !== 'M')).toEqual([
      { name: 'frame', cat: 'frame', ...span },
      { name: 'ai', cat: 'logic', ...span },
      { name: '"path"', cat: 'scope', ...span },
    ]);
  });

  it("is User Timing measures on request, which it clears, unlike others'", () => {
    const { spend, profiler } = setUp({ userTiming: true });
    const measures = () => performance.getEntriesByType('measure');
    performance.measure('path');
    spend(5);
    profiler.scope('path', () => spend(2));
    expect(performance.getEntriesByName('tickstream: path')).toMatchObject([
      { startTime: 5, duration: 2 },
    ]);
    for (let i = 0; i < 12_000; i++) profiler.scope('path', () => {});
    expect(measures().length).toBeLessThanOrEqual(10_001);
    profiler.dispose();
    expect(measures().map(({ name }) => name)).toEqual(['path']);
  });

  it('stays bounded, and loses no time, under endless names', () => {
    const { spend, profiler } = setUp();
    for (let i = 0; i < 60_000; i++) profiler.scope(`enemy ${i}`, () => spend(1));
    const rows = profiler.rows();
    expect([rows.length, rows[0]]).toMatchObject([
      10_001,
      { name: '(other names)', total: 50_000 },
    ]);
    expect(JSON.parse(profiler.trace()).traceEvents).toHaveLength(50_002);
    expect(profiler.table().split('\n')).toHaveLength(10_002);
  });
});

describe('a bad clock', () => {
  it('is refused at the call', () => {
    const { loop } = rig();
    expect(() => createProfiler(loop, { now: broken })).toThrow('createProfiler: now threw');
    expect(() => createProfiler(loop, { now: (() => {}) as never })).toThrow(
      /now returns .* got undefined/,
    );
  });

  it('is reported once if it fails later, and the game goes on', async () => {
    const uncaught = collectUncaught();
    const { loop, tick } = rig();
    createProfiler(loop, { now: () => (loop.time ? broken() : 0) });
    const ticks = record(loop.tick$);
    tick(3);
    expect([ticks.values.length, await uncaught()]).toEqual([3, [new Error('broken')]]);
  });
});

describe('ends', () => {
  it('reset forgets everything, from inside a slot too', () => {
    const { loop, tick, spend, profiler, summary } = setUp();
    loop
      .ticks({ name: 'ai' })
      .subscribe(({ index }) => (spend(1), index === 1 && profiler.reset()));
    tick(3);
    expect(summary()).toEqual(['ai ×1 1/1']);
  });

  it('dispose stops timing, in mid-tick too, and other watchers go on', () => {
    const { loop, tick, spend, profiler, summary } = setUp();
    const stats = record(frameStats(loop));
    loop.ticks({ name: 'first' }).subscribe(() => (spend(1), profiler.dispose()));
    loop.ticks({ name: 'second' }).subscribe(() => spend(1));
    tick(2);
    expect(profiler.scope('late', () => 7)).toBe(7);
    expect([summary(), stats.values.length]).toEqual([['first ×1 1/1'], 2]);
  });

  it('a disposed profiler no longer reads the clock', () => {
    const { loop, tick } = rig();
    let readings = 0;
    const profiler = createProfiler(loop, { now: () => readings++ });
    loop.tick$.subscribe();
    tick();
    const before = readings;
    profiler.dispose();
    tick();
    expect([before > 0, readings, loop.time]).toEqual([true, before, 20]);
  });
});
