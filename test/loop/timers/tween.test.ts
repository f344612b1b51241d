import { repeat, switchMap } from 'rxjs';
import { timerAt, tween } from 'tickstream';
import { easeIn, lerpVec3 } from 'tickstream/math';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { onLoop } from '../loop-marbles';

const digits = Object.fromEntries([...Array(10).keys()].map((n) => [n, n]));

describe('tween', () => {
  it.each([
    ['moves on frames', {}, 'x-x-x-x--x', '^', '0-2-4-6--(8|)'],
    ['moves on ticks', { on: 'ticks' }, 'x-x-x-x-x', '^', '0---4---(8|)'],
    ['eases', { easing: easeIn }, 'x---x---x', '^', '0---2---(8|)'],
    ['counts from its subscription', {}, 'x-x-x-x-x', '-----^', '-----02-4'],
    ['is over at once without a duration', { duration: 0 }, 'x-x', '^', '(8|)'],
    ['can be unsubscribed', {}, 'x-x-x-x', '^--!', '0-2'],
    ['ends with its timeline', {}, 'x-x|', '^', '0-2|'],
    ["passes on the clock's error", {}, 'x-x#', '^', '0-2#'],
  ] as const)('%s', (_, options, frames, span, expected) => {
    onLoop(frames, (loop, { expectObservable }) => {
      const values = tween(loop, { from: 0, to: 8, duration: 8, ...options });
      expectObservable(values, span).toBe(expected, digits);
    });
  });

  it("runs on its timeline's time: slowed, paused, or real under a paused game", () => {
    const { loop, tick } = startLoop();
    const world = loop.timeline('world');
    const options = { from: 0, to: 100, duration: 100, on: 'ticks' } as const;
    const [slow, menu] = [record(tween(world, options)), record(tween(loop.real, options))];
    world.scale = 0.5;
    tick(4);
    loop.pause();
    tick(6);
    expect([slow.values, menu.values.at(-1), menu.completed]).toEqual([
      [0, 5, 10, 15, 20],
      100,
      true,
    ]);
  });

  it.each([
    ['frames', 30],
    ['frames', 144],
    ['ticks', 30],
  ] as const)('takes the same time in a chain, on %s at %d fps', (on, fps) => {
    const { clock, loop } = startLoop({ hz: 60 });
    const chain = record(tween(loop, { from: 0, to: 1, duration: 110, on }).pipe(repeat(10)));
    clock.run({ fps, duration: 1099 });
    expect(chain.completed).toBe(false);
    clock.advance(1);
    expect(chain.completed).toBe(true);
  });

  it("counts from a timer's due time", () => {
    const { loop, tick } = startLoop();
    const options = { from: 0, to: 20, duration: 20, on: 'ticks' } as const;
    const [on, between] = [10, 15].map((at) =>
      record(timerAt(loop, at).pipe(switchMap(() => tween(loop, options)))),
    );
    tick(4);
    expect([on!.values, between!.values]).toEqual([
      [0, 10, 20],
      [0, 5, 15, 20],
    ]);
  });

  it('takes any value with a lerp, and ends on the very target', () => {
    const { loop, tick } = startLoop({ hz: 60 });
    const to = { x: 0.3, y: 0, z: 6 };
    const seen = record(
      tween(loop, { from: { x: 0, y: 0, z: 0 }, to, duration: 1000, lerp: lerpVec3 }),
    );
    tick(60);
    expect(seen.values[30]!.z).toBeCloseTo(3);
    expect(seen.values[60]).toBe(to);
  });

  it.each([
    [{ from: {} }, 'from (without a lerp) must be a finite number, got an object'],
    [{ to: NaN }, 'to (without a lerp) must be a finite number, got NaN'],
    [{ duration: -1 }, 'duration must be a finite number from 0 up, got -1'],
    [{ easing: 'in' }, 'easing must be a function, got "in"'],
    [{ on: 'tick' }, 'on must be one of "frames", "ticks", got "tick"'],
  ])('refuses %j', (bad, message) => {
    const options = { from: 0, to: 1, duration: 1, ...bad };
    expect(() => tween(startLoop().loop, options as never)).toThrow(`tween: ${message}`);
  });
});
