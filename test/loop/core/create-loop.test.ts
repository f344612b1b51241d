import { map, NEVER, Subject, take } from 'rxjs';
import { TestScheduler } from 'rxjs/testing';
import { clampDelta, createLoop, limitRate } from 'tickstream';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { onLoop } from '../loop-marbles';

describe('createLoop', () => {
  it('ticks as steps fall due, and draws every frame', () => {
    const frames = 'x--x--x--x-------x---|';
    const ticks = ' ------0--1-------(23)|';
    const alphas = 'a--b--c--d-------d---|';
    onLoop(frames, (loop, { expectObservable }) => {
      expectObservable(loop.tick$.pipe(map(({ index }) => `${index}`))).toBe(ticks);
      expectObservable(loop.frame$.pipe(map(({ alpha }) => alpha))).toBe(alphas, {
        a: 0,
        b: 0.75,
        c: 0.5,
        d: 0.25,
      });
    });
  });

  it('runs on timers at the tick rate where there is no display', () => {
    new TestScheduler((actual, expected) => expect(actual).toEqual(expected)).run((helpers) => {
      const loop = createLoop({ step: 3 });
      const ticks = loop.tick$.pipe(map(({ index }) => `${index}`));
      loop.tick$.pipe(take(3)).subscribe({ complete: () => loop.dispose() });
      helpers.expectObservable(ticks).toBe('---0--1--|');
      loop.start();
    });
  });

  it('runs on the display where there is one', () => {
    const requests: FrameRequestCallback[] = [];
    vi.stubGlobal('requestAnimationFrame', (run: FrameRequestCallback) => requests.push(run));
    onTestFinished(() => void vi.unstubAllGlobals());
    const loop = createLoop();
    const frames = record(loop.frame$);
    loop.start();
    requests[0]!(500);
    requests[1]!(520);
    expect(frames.pluck('delta')).toEqual([0, 20]);
    expect(loop.step).toBe(1000 / 60);
  });

  it('does nothing until it is started', () => {
    const clock = new Subject<number>();
    createLoop({ clock }).tick$.subscribe();
    expect(clock.observed).toBe(false);
  });

  it('paces frames before anything sees them', () => {
    const { clock, loop } = startLoop({ pace: limitRate(25) });
    const [real, ticks] = [record(loop.real.frame$), record(loop.tick$)];
    clock.run({ fps: 100, duration: 120 });
    expect(real.pluck('delta')).toEqual([40, 40, 40]);
    expect(ticks.values).toHaveLength(12);
  });

  it('keeps tick timestamps on the clock when the pace changes deltas', () => {
    const { clock, loop } = startLoop({ pace: clampDelta(20) });
    const ticks = record(loop.tick$);
    clock.advance(1000);
    expect(ticks.pluck('timestamp')).toEqual([500, 1000]);
  });

  it('errors when the pace makes a bad frame', () => {
    const { clock, loop } = startLoop({
      pace: map((frame) => (frame.index ? { ...frame, delta: NaN } : frame)),
    });
    const ticks = record(loop.tick$);
    clock.advance(10);
    expect(String(ticks.error)).toMatch(/pace: delta .* got NaN/);
  });

  it.each([
    [{ hz: 0 }, 'hz must be a positive number, got 0'],
    [{ hz: NaN }, 'hz must be a positive number, got NaN'],
    [{ hz: '60' }, 'hz must be a positive number, got "60"'],
    [{ hz: null }, 'hz must be a positive number, got null'],
    [{ hz: 1e9 }, 'hz must be at most 100000, got 1000000000'],
    [{ step: -1 }, 'step must be a positive number, got -1'],
    [{ hz: 60, step: 10 }, 'step must be left out when hz (60) is given, got 10'],
    [{ step: 10, maxDelta: 5 }, 'maxDelta must be at least one step (10), got 5'],
    [{ stall: 'wait' }, 'stall must be one of "drop", "catch-up", got "wait"'],
    [{ clock: 5 }, 'clock must be an Observable, got 5'],
    [{ pace: 30 }, 'pace must be a function, got 30'],
    [{ pace: () => 3 }, 'what pace returns must be an Observable, got 3'],
    [60, 'options must be an object, got 60'],
  ])('refuses %j', (options, message) => {
    expect(() => createLoop(options as never)).toThrow(`createLoop: ${message}`);
  });

  it('refuses bad arguments to its methods, and changes nothing', () => {
    const loop = createLoop({ clock: NEVER });
    expect(() => (loop.scale = -1)).toThrow(/loop: scale .* got -1/);
    expect(() => (loop.timeline('world').scale = NaN)).toThrow(/world: scale .* got NaN/);
    expect(() => loop.advance(1.5)).toThrow(/advance: ticks .* got 1.5/);
    expect(() => loop.timeline('')).toThrow(/timeline: name .* got ""/);
    expect(() => loop.pause(3 as never)).toThrow(/pause: reason .* got 3/);
    expect(() => loop.resume({} as never)).toThrow(/resume: reason .* got an object/);
    expect(() => loop.warp(0.5 as never)).toThrow(/warp: effect .* got 0.5/);
    expect([loop.scale, loop.paused, loop.children.length]).toEqual([1, false, 1]);
  });
});
