import {
  EMPTY,
  map,
  NEVER,
  type Observable,
  of,
  scan,
  Subject,
  take,
  throwError,
  timer,
} from 'rxjs';
import { interpolate, type Loop } from 'tickstream';
import { lerp } from 'tickstream/math';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { onLoop } from '../loop-marbles';

const digits = Object.fromEntries([...Array(10).keys()].map((n) => [n, n]));

describe('interpolate', () => {
  // Ticks:       ----0---1---2---3
  const frames = 'x-x-x-x-x-x-x-x-x';
  const states = (loop: Loop, ...values: number[]) =>
    loop.tick$.pipe(
      map(({ index }) => values[index]!),
      take(values.length),
    );

  it.each<[string, (loop: Loop) => Observable<number>, string]>([
    ['blends, then completes once drawn', (loop) => states(loop, 0, 4, 8), '----0-0-0-2-4-6-(8|)'],
    ['draws a first state as it is', (loop) => states(loop, 5), '----(5|)'],
    ['draws states from outside ticks as they are', () => of(1, 7), '(7|)'],
    ['passes on an empty source', () => EMPTY, '|'],
    ['draws nothing before a state', () => NEVER, '-'],
    ['passes on an error', () => throwError(() => 'error'), '#'],
  ])('%s', (_, source, expected) => {
    onLoop(frames, (loop, { expectObservable }) => {
      expectObservable(source(loop).pipe(interpolate(loop, lerp))).toBe(expected, digits);
    });
  });

  it('never draws a teleport half-way', () => {
    onLoop(frames, (loop, { expectObservable }) => {
      const teleport = (from: number, to: number) => to - from > 4;
      const drawn = states(loop, 0, 7, 9).pipe(interpolate(loop, lerp, { teleport }));
      expectObservable(drawn).toBe('----0-0-7-7-7-8-(9|)', digits);
    });
  });

  it('lets go of its source when unsubscribed, and when the timeline ends', () => {
    onLoop('x-x-x|', (loop, { hot, expectObservable, expectSubscriptions }) => {
      const source = hot('-1', digits);
      expectObservable(source.pipe(interpolate(loop, lerp)), '^--!').toBe('--1', digits);
      expectObservable(source.pipe(interpolate(loop, lerp))).toBe('--1-1|', digits);
      expectSubscriptions(source.subscriptions).toBe(['^--!', '^----!']);
    });
  });

  /** Emits `script[n]` in tick n, at two frames a tick. */
  function draw(script: number[][], between?: (states: Subject<number>) => void) {
    const { clock, loop } = startLoop();
    const source = new Subject<number>();
    loop.tick$.subscribe(({ index }) => script[index]?.forEach((state) => source.next(state)));
    const drawn = record(source.pipe(interpolate(loop, lerp)));
    clock.run({ fps: 200, duration: script.length * 10 });
    between?.(source);
    clock.advance(5);
    return drawn.values;
  }

  it('holds still when a tick brings no state, and blends on from there', () => {
    expect(draw([[0], [10], [], [], [30]])).toEqual([0, 0, 0, 5, 10, 10, 10, 10, 10, 20]);
  });

  it("blends over one tick to the last of a tick's states", () => {
    expect(draw([[0], [100, 10]])).toEqual([0, 0, 0, 5]);
  });

  it('jumps to a state from outside a tick, in mid-blend too', () => {
    expect(draw([[0], [10]], (source) => source.next(50))).toEqual([0, 0, 0, 50]);
  });

  it('counts a timer as part of its tick', () => {
    const { clock, loop } = startLoop();
    const drawn = record(timer(10, 10, loop.scheduler).pipe(interpolate(loop, lerp)));
    clock.advance(25);
    expect(drawn.values).toEqual([0.5]);
  });

  it('moves by the same amount in every frame at 144 fps', () => {
    const { clock, loop } = startLoop({ hz: 60 });
    const positions = loop.tick$.pipe(scan((x, { deltaSeconds }) => x + 144 * deltaSeconds, 0));
    const drawn = record(positions.pipe(interpolate(loop, lerp)));
    clock.run({ fps: 144, duration: 2000 });
    const moves = drawn.values.slice(3).map((x, i) => x - drawn.values[i + 2]!);
    expect(moves).toEqual(Array(283).fill(expect.closeTo(1, 9)));
  });

  it('comes to rest on the last state of a paused child, and never goes back', () => {
    const { clock, loop } = startLoop();
    const world = loop.timeline('world');
    const drawn = record(
      world.tick$.pipe(
        map(({ time }) => time),
        interpolate(world, lerp),
      ),
    );
    clock.advance(20);
    world.pause();
    clock.run({ fps: 200, duration: 20 });
    world.resume();
    clock.run({ fps: 200, duration: 15 });
    expect(drawn.values).toEqual([10, 15, 20, 20, 20, 20, 20, 25]);
  });

  it('emits in the blend phase, ahead of updates', () => {
    const { loop, tick } = startLoop();
    const log: string[] = [];
    loop.frame$.subscribe(() => log.push('update'));
    of(1)
      .pipe(interpolate(loop, lerp))
      .subscribe(() => log.push('blend'));
    tick();
    expect(log).toEqual(['blend', 'update']);
  });

  it.each(['lerp', 'teleport'])('turns a %s that throws into one error', (which) => {
    const { clock, loop } = startLoop();
    let calls = 0;
    const broken = () => {
      throw new Error(`call ${++calls}`);
    };
    const operator =
      which === 'lerp'
        ? interpolate<number>(loop, broken)
        : interpolate(loop, lerp, { teleport: broken });
    const drawn = record(
      loop.tick$.pipe(
        map(({ time }) => time),
        operator,
      ),
    );
    clock.run({ fps: 200, duration: 50 });
    expect([drawn.error, calls, loop.time]).toEqual([new Error('call 1'), 1, 50]);
  });

  it('refuses bad arguments at the call', () => {
    const { loop } = startLoop();
    expect(() => interpolate(lerp as never, lerp)).toThrow(/interpolate: time .* got a function/);
    expect(() => interpolate(loop, undefined as never)).toThrow(
      /interpolate: lerp .* got undefined/,
    );
    expect(() => interpolate(loop, lerp, { teleport: 5 as never })).toThrow(/teleport .* got 5/);
  });
});
