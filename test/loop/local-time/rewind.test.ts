import { filter, interval, last, map, scan, Subject, take, takeUntil } from 'rxjs';
import { createRewind, interpolate, type Loop, type RewindOptions, type Tick } from 'tickstream';
import { lerp } from 'tickstream/math';
import { checkFrameRates, checkOrder, marbles } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { isCollected, record, startLoop } from '../../support/loops';

/** A rewind that runs in the ticks that have a `=`. */
function scripted(loop: Loop, script: string, options: Partial<RewindOptions> = {}) {
  return createRewind(loop, {
    duration: 1000,
    while: () => script[loop.tickIndex] === '=',
    ...options,
  });
}

function setUp(options: Partial<RewindOptions> = {}) {
  const { loop, clock, tick } = startLoop();
  const world = loop.timeline('world');
  const key = { held: false };
  const rewind = createRewind(world, { duration: 100, while: () => key.held, ...options });
  const x$ = world.tick$.pipe(rewind.scan((x, { delta }) => x + delta, 0, lerp));
  const back = (ticks: number) => {
    key.held = true;
    tick(ticks);
    key.held = false;
  };
  return { loop, clock, tick, world, key, rewind, x$, back };
}

describe('rewind.track', () => {
  it('emits the past in place of the source', () => {
    marbles(
      `
      ticks       --t-t-t-t-t-t-t
      output out  --1-2-3-2-1-6-7
      `,
      ({ loop, output }) => {
        const rewind = scripted(loop, '---==--');
        output(
          'out',
          loop.tick$.pipe(
            map(({ index }) => index + 1),
            rewind.track(lerp),
          ),
        );
      },
    );
  });

  it('hands the rewound state to the source, once', () => {
    marbles(
      `
      ticks           --t-t-t-t-t-t-t
      output out      --1-2-3-2-1-2-3
      output resumed  ------------1--
      `,
      ({ loop, output }) => {
        const rewind = scripted(loop, '---==--');
        const resumed$ = new Subject<number>();
        let n = 0;
        const resume = (state: number) => resumed$.next((n = state));
        output('resumed', resumed$);
        output(
          'out',
          loop.tick$.pipe(
            map(() => ++n),
            rewind.track(lerp, { resume }),
          ),
        );
      },
    );
  });

  it('holds a state until the tick that changed it', () => {
    marbles(
      `
      ticks       --t-t-t-t-t-t-t-t-t
      source in   --0-----8----------
      output out  --0-----8-4-0-0-0-0
      `,
      ({ loop, inTicks, output }) => {
        const rewind = scripted(loop, '----=====', { speed: 0.5 });
        output('out', inTicks<number>('in').pipe(rewind.track(lerp)), Math.round);
      },
    );
  });

  it('files a state from a timer under its own tick', () => {
    const { world, rewind, tick, back } = setUp();
    const seen = record(interval(10, world.scheduler).pipe(rewind.track(lerp)));
    tick(5);
    back(2);
    expect(seen.values.slice(-3)).toEqual([5, 3, 2]);
  });

  it('completes with its source, but not before the end of a rewind', () => {
    const { world, rewind, tick, back } = setUp();
    const time$ = world.tick$.pipe(map(({ time }) => time));
    const seen = record(time$.pipe(take(5), rewind.track(lerp)));
    tick(4);
    back(3);
    expect([seen.values, seen.completed]).toEqual([[10, 20, 30, 40, 30, 20, 10], false]);
    tick();
    expect(seen.completed).toBe(true);
  });

  it('passes on the error of a lerp, and leaves other tracks running', () => {
    const { world, rewind, x$, tick, back } = setUp({ speed: 0.5 });
    const broken = (): Tick => {
      throw new Error('no blend');
    };
    const [bad, good] = [record(world.tick$.pipe(rewind.track(broken))), record(x$)];
    tick(3);
    back(1);
    expect([bad.error, good.values.at(-1)]).toEqual([new Error('no blend'), 25]);
  });
});

describe('rewind.scan', () => {
  it('goes on from the rewound state', () => {
    marbles(
      `
      ticks       --t-t-t-t-t-t-t
      output out  --1-2-3-2-1-2-3
      `,
      ({ loop, output }) => {
        output('out', loop.tick$.pipe(scripted(loop, '---==--').scan((n) => n + 1, 0, lerp)));
      },
    );
  });

  it('holds still at the seed', () => {
    const { x$, tick, back } = setUp();
    const seen = record(x$);
    tick(2);
    back(4);
    tick();
    expect(seen.values).toEqual([10, 20, 10, 0, 0, 0, 10]);
  });

  it('rewinds the new past after a rewind, and not the old future', () => {
    const { world, rewind, tick, back } = setUp();
    const seen = record(world.tick$.pipe(rewind.scan((_, { index }) => index, -1, lerp)));
    tick(4);
    back(2);
    tick(2);
    back(3);
    expect(seen.values).toEqual([0, 1, 2, 3, 2, 1, 6, 7, 6, 1, 0]);
  });

  it('holds a latecomer at its first state, and goes on from there', () => {
    const { x$, tick, back } = setUp();
    tick(5);
    const seen = record(x$);
    tick();
    back(4);
    tick(2);
    back(3);
    expect(seen.values).toEqual([10, 0, 0, 0, 0, 10, 20, 10, 0, 0]);
  });
});

describe('createRewind', () => {
  it('remembers only its duration, and holds still there', () => {
    const { rewind, x$, tick, back } = setUp();
    const seen = record(x$);
    tick(50);
    expect([rewind.remaining, rewind.time]).toEqual([100, 500]);
    back(30);
    expect([rewind.remaining, rewind.time, rewind.rewinding]).toEqual([0, 400, true]);
    expect(seen.values.slice(-21)).toEqual(Array(21).fill(400));
    tick(3);
    expect([rewind.remaining, seen.values.at(-1), rewind.rewinding]).toEqual([30, 430, false]);
  });

  it.each([1, 0.3, 0.001, 0])('keeps a bounded number of states at scale %d', async (scale) => {
    const { world, rewind, tick } = setUp();
    const refs: WeakRef<object>[] = [];
    world.scale = scale;
    world.tick$
      .pipe(
        map(() => ({})),
        rewind.track((from) => from),
      )
      .subscribe((state) => refs.push(new WeakRef(state)));
    tick(5000);
    await isCollected(refs[2]!);
    expect(refs.filter((ref) => ref.deref()).length).toBeLessThanOrEqual(2 * 10 + 3);
  });

  it.each([0.25, 1, 2.5])('is drawn evenly at speed %d, at 30, 60 and 144 fps', (speed) => {
    for (const fps of [30, 60, 144]) {
      const { clock, world, key, x$ } = setUp({ duration: 5000, speed });
      const drawn = record(x$.pipe(interpolate(world, lerp))).values;
      clock.run({ fps, duration: 2000 });
      key.held = true;
      clock.run({ fps, duration: 500 });
      const steps = drawn.slice(-10).map((x, i, all) => x - all[i - 1]!);
      for (const step of steps.slice(1)) expect(step).toBeCloseTo((-1000 / fps) * speed, 6);
    }
  });

  it('takes a new speed in mid-rewind, and resumes between two ticks', () => {
    const { rewind, x$, tick, back } = setUp();
    const seen = record(x$);
    tick(8);
    back(1);
    rewind.speed = 0.25;
    back(2);
    tick();
    expect(seen.values.slice(-4)).toEqual([70, 67.5, 65, 75]);
  });

  it('waits through a hit-stop and a pause', () => {
    const { world, rewind, x$, tick, back } = setUp();
    const seen = record(x$);
    tick(5);
    back(1);
    world.scale = 0;
    back(2);
    world.scale = 1;
    world.pause();
    back(2);
    world.resume();
    back(1);
    expect([seen.values.slice(5), rewind.remaining]).toEqual([[40, 40, 40, 30], 30]);
  });

  it('shows what is left in each frame', () => {
    const { clock, key, rewind, tick } = setUp({ duration: 30 });
    tick(5);
    const seen = record(rewind.remaining$);
    key.held = true;
    for (let i = 0; i < 12; i++) clock.advance(5);
    expect(seen.values).toEqual([30, 25, 20, 15, 10, 5, 0]);
  });

  it('ends a rewind on disposal, completes, and leaves no slot', () => {
    const { world, rewind, tick, back, key } = setUp();
    const resumed: number[] = [];
    const resume = (x: number) => resumed.push(x);
    const seen = record(
      world.tick$.pipe(
        map(({ time }) => time),
        rewind.track(lerp, { resume }),
      ),
    );
    const left = record(rewind.remaining$);
    tick(5);
    back(2);
    rewind.dispose();
    key.held = true;
    tick();
    expect([resumed, seen.completed, left.completed]).toEqual([[30], true, true]);
    expect([rewind.rewinding, rewind.remaining]).toEqual([false, 0]);
  });

  it('lets a takeUntil cancel first when its timeline is disposed', () => {
    const { loop, world, rewind, tick } = setUp();
    const count$ = loop.tick$.pipe(
      rewind.track((from) => from),
      scan((n) => n + 1, 0),
    );
    const [open, guarded] = [
      record(count$),
      record(count$.pipe(last(), takeUntil(world.disposed$))),
    ];
    tick(2);
    world.dispose();
    expect([open.completed, guarded.values]).toEqual([true, []]);
  });

  it('ends with the error of `while`', () => {
    const { x$, tick } = setUp({
      while: () => {
        throw new Error('no input');
      },
    });
    const seen = record(x$);
    tick();
    expect(seen.error).toEqual(new Error('no input'));
  });

  it('plays the same at any frame rate and in any order', () => {
    const game = (loop: Loop) => {
      const world = loop.timeline('world');
      const rewind = createRewind(world, {
        duration: 300,
        speed: 1.5,
        while: () => loop.time % 700 > 450,
      });
      loop.tick$
        .pipe(filter(({ index }) => index % 17 === 0))
        .subscribe(({ index }) => (world.scale = (index % 3) / 2));
      return world.tick$.pipe(rewind.scan((x, { delta, time }) => x + delta * (time % 7), 0, lerp));
    };
    expect(checkFrameRates(game, { duration: 3000 }).count).toBeGreaterThan(170);
    checkOrder(game, { duration: 3000 });
  });

  it('refuses bad arguments', () => {
    const { loop, rewind } = setUp();
    const create = (options: object) => () =>
      createRewind(loop, { duration: 1, while: () => false, ...options });
    expect(create({ duration: Infinity })).toThrow(
      'createRewind: duration must be a positive number, got Infinity',
    );
    expect(create({ while: true })).toThrow('createRewind: while must be a function, got true');
    expect(create({ speed: -1 })).toThrow('createRewind: speed must be a finite number from 0 up');
    expect(create({ when: 1 })).toThrow('createRewind: unknown option "when"');
    expect(() => (rewind.speed = NaN)).toThrow('rewind: speed must be');
    expect(() => rewind.track(undefined as never)).toThrow('rewind.track: lerp must be a function');
    expect(() => rewind.scan(1 as never, 0, lerp)).toThrow('rewind.scan: step must be a function');
  });
});
