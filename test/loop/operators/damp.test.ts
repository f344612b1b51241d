import { EMPTY, map, NEVER, type Observable, of, scan, Subject, throwError } from 'rxjs';
import { damp, interpolate } from 'tickstream';
import { lerp } from 'tickstream/math';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { onLoop } from '../loop-marbles';

describe('damp', () => {
  const frames = 'x-x-x-x-x';
  const values = { a: 0, b: 80, p: 40, q: 60, r: 70 };

  it('closes half of the gap in each half-life, and lets go when unsubscribed', () => {
    onLoop(frames, (loop, { hot, expectObservable, expectSubscriptions }) => {
      const targets = hot('a--b', values);
      const damped = targets.pipe(damp(loop, lerp, { halfLife: 2 }), map(Math.round));
      expectObservable(damped, '^------!').toBe('--a-p-q', values);
      expectSubscriptions(targets.subscriptions).toBe('^------!');
    });
  });

  it.each<[string, Observable<number>, string]>([
    ['starts on a lone target, and completes', of(80), '(b|)'],
    ['passes on an empty source', EMPTY, '|'],
    ['waits for a target', NEVER, '-'],
    ['passes on an error', throwError(() => 'error'), '#'],
  ])('%s', (_, targets, expected) => {
    onLoop(frames, (loop, { expectObservable }) => {
      expectObservable(targets.pipe(damp(loop, lerp, { halfLife: 2 }))).toBe(expected, values);
    });
  });

  it('jumps to a teleport, and glides on from there', () => {
    onLoop('x-x-x-x-x-x', (loop, { hot, expectObservable }) => {
      const places = { ...values, t: 1000, u: 1080, v: 1040, w: 1060 };
      const teleport = (from: number, to: number) => to - from > 100;
      const damped = hot('a--b-t-u', places).pipe(damp(loop, lerp, { halfLife: 2, teleport }));
      expectObservable(damped.pipe(map(Math.round))).toBe('--a-p-t-v-w', places);
    });
  });

  it.each([30, 60, 144])('is never drawn half-way through a respawn, at %d fps', (fps) => {
    const { clock, loop } = startLoop({ hz: 60 });
    const teleport = (from: number, to: number) => to < from;
    const seen = record(
      loop.tick$.pipe(
        map(({ index }) => (index < 30 ? 1000 + index : index)),
        interpolate(loop, lerp, { teleport }),
        damp(loop, lerp, { halfLife: 100, teleport }),
      ),
    );
    clock.run({ fps, duration: 1000 });
    expect(seen.values.filter((x) => x > 60 && x < 1000)).toEqual([]);
    expect(seen.values.at(-1)).toBeLessThan(55);
  });

  it('errors if teleport throws', () => {
    const teleport = () => {
      throw new Error('broken');
    };
    const seen = record(of(1, 2).pipe(damp(startLoop().loop, lerp, { halfLife: 1, teleport })));
    expect(seen.error).toEqual(new Error('broken'));
  });

  function follow(halfLife: number) {
    const running = startLoop();
    const targets = new Subject<number>();
    const seen = record(targets.pipe(damp(running.loop, lerp, { halfLife })));
    targets.next(0);
    running.clock.run({ fps: 100, duration: 20 });
    targets.next(80);
    return { ...running, targets, seen };
  }

  it.each([20, 30, 60, 144])('is at the same place after a jump, at %d fps', (fps) => {
    const { clock, seen } = follow(100);
    clock.run({ fps, duration: 300 });
    expect(seen.values.at(-1)).toBeCloseTo(70, 9);
  });

  it('follows at once with a half-life of 0, and stands still in a pause', () => {
    const instant = follow(0);
    instant.tick();
    const paused = follow(100);
    paused.loop.pause();
    paused.tick(5);
    expect([instant.seen.values.at(-1), paused.seen.values.at(-1)]).toEqual([80, 0]);
  });

  it('settles exactly on the last target, then completes', () => {
    const { targets, tick, seen } = follow(10);
    targets.complete();
    tick(19);
    expect(seen.completed).toBe(false);
    tick();
    expect([seen.values.at(-1), seen.completed]).toEqual([80, true]);
  });

  it.each([[[1000 / 144]], [[1000 / 30]], [[4, 31, 9, 17, 60]]])(
    'keeps a camera at one distance from a 20 Hz body, on frames of %j',
    (deltas) => {
      const { clock, loop } = startLoop({ hz: 20 });
      const body = loop.tick$.pipe(
        scan((x, { deltaSeconds }) => x + 10 * deltaSeconds, 0),
        interpolate(loop, lerp),
      );
      const [drawn, camera] = [record(body), record(body.pipe(damp(loop, lerp, { halfLife: 50 })))];
      for (let i = 0; clock.now < 5000; i++) clock.advance(deltas[i % deltas.length]!);
      const gaps = drawn.values.map((x, i) => x - camera.values[i]!).slice(-50);
      expect(gaps).toEqual(Array(50).fill(expect.closeTo(0.5 / Math.LN2, 8)));
    },
  );

  it('turns a lerp that throws into an error', () => {
    const { loop, tick } = startLoop();
    const broken = () => {
      throw new Error('broken');
    };
    const seen = record(of(1, 2).pipe(damp<number>(loop, broken, { halfLife: 50 })));
    tick();
    expect(seen.error).toEqual(new Error('broken'));
  });

  it('refuses bad arguments at the call', () => {
    const { loop } = startLoop();
    expect(() => damp(loop, lerp, { halfLife: -1 })).toThrow(/damp: halfLife .* got -1/);
    expect(() => damp(loop, lerp, undefined as never)).toThrow(/damp: .* got undefined/);
  });
});
