import {
  asyncScheduler,
  EMPTY,
  filter,
  interval,
  map,
  merge,
  NEVER,
  type Observable,
  of,
  scan,
  switchMap,
  throttleTime,
} from 'rxjs';
import {
  button,
  type ControlEvent,
  createActions,
  createStateMachine,
  hold,
  type Loop,
  onTick,
  slowMotion,
  withActions,
} from 'tickstream';
import { checkFrameRates, type FrameRateOptions, inputScript } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { failureOf } from '../failure';

type Game = (loop: Loop, input$: Observable<ControlEvent>) => Observable<unknown>;

const input = inputScript()
  .tap('Enter', 100)
  .hold('KeyD', { from: 130, to: 1500 })
  .tap('Space', 300)
  .tap('Space', 555.5)
  .tap('KeyP', 700)
  .tap('KeyP', 1000)
  .tap('Space', 1250);

const messageOf = (game: Game, options: FrameRateOptions = { input }) =>
  failureOf(() => checkFrameRates(game, options)).message;

function soundGame(loop: Loop, input$: Observable<ControlEvent>) {
  const world = loop.timeline('world');
  const enemies = world.timeline('enemies');
  enemies.scale = 0.3;
  const keys = { start: button(['Enter']), pause: button(['KeyP']) };
  const menu = createActions(loop, keys, { input: input$ });
  const controls = { right: button(['KeyD']), fire: button(['Space']) };
  const actions = createActions(world, controls, { input: input$ });
  const game = createStateMachine(loop, {
    initial: 'menu',
    transitions: { menu: ['playing'], playing: ['paused'], paused: ['playing'] },
  });
  game.subscribe((state) => (state === 'playing' ? world.resume() : world.pause()));
  loop.tick$.pipe(withActions(menu)).subscribe(([, { start, pause }]) => {
    if (start.pressed) game.go('playing');
    if (pause.pressed) game.go(game.value === 'paused' ? 'playing' : 'paused');
  });

  const action$ = world.tick$.pipe(withActions(actions));
  const hitStop$ = action$.pipe(
    filter(([, { fire }]) => fire.pressed),
    throttleTime(200, world.scheduler),
    switchMap(() => world.warp(slowMotion({ scale: 0, duration: 45 }))),
  );
  const x$ = action$.pipe(scan((x, [{ delta }, { right }]) => x + (right.held ? delta : 0), 0));
  const spawn$ = interval(70, enemies.scheduler);
  return merge(game, game.change$, world.rate$, hitStop$, spawn$, hold(x$, 0));
}

describe('checkFrameRates', () => {
  it.each<FrameRateOptions>([
    {},
    { seed: 2, hz: 50 },
    { seed: 3, hz: 144, fps: [24, 59.94, 240] },
    { seed: 4, step: 7, maxDelta: 20 },
    { seed: 5, maxDelta: Infinity },
  ])('passes a game with timers, hit-stop, timelines, pauses and states: %j', (options) => {
    const { count, last } = checkFrameRates(soundGame, { input, ...options });
    expect(count).toBeGreaterThan(100);
    expect(last).toBeGreaterThan(800);
  });

  it('passes for any seed, and on a loop that runs fast', () => {
    const fast: Game = (loop, input$) => ((loop.scale = 2), soundGame(loop, input$));
    for (let seed = 0; seed < 10; seed++) {
      expect(checkFrameRates(seed % 2 ? fast : soundGame, { input, seed }).runs).toHaveLength(8);
    }
  });

  it('makes the frames that it describes, the same for a seed, and drops no time', () => {
    const play = (seed: number) => {
      const deltas: number[][] = [];
      const game: Game = (loop) => {
        const mine: number[] = [];
        deltas.push(mine);
        loop.frame$.subscribe(({ delta }) => delta > 0.001 && mine.push(Math.round(delta)));
        loop.dropped$.subscribe(() => expect.unreachable('time was dropped'));
        return loop.tick$.pipe(map(({ index }) => index));
      };
      return { deltas, ...checkFrameRates(game, { fps: [100], step: 20, duration: 5000, seed }) };
    };
    const { runs, count, last, deltas } = play(7);
    expect(runs).toEqual([
      'one frame a tick',
      '100 fps',
      '100 fps with jitter and stalls (seed 7)',
      'stalls of up to 250 ms',
    ]);
    expect([count, last]).toEqual([250, 249]);
    expect([0, 1, 3].map((run) => [...new Set(deltas[run])])).toEqual([[20], [10], [250]]);
    expect(deltas[2]).toEqual(expect.arrayContaining([6, 14]));
    expect(Math.max(...deltas[2]!)).toBeGreaterThan(125);
    expect(play(7).deltas).toEqual(deltas);
    expect(play(8).deltas[2]).not.toEqual(deltas[2]);
  });

  it('catches an input handler without onTick, and reports the earliest tick of any run', () => {
    const game: Game = (loop, input$) => {
      const state = { ship: { x: 0 } };
      input$.subscribe(({ value }) => (state.ship.x += value));
      return loop.tick$.pipe(map(() => state));
    };
    expect(messageOf(game, { input: inputScript().press('KeyD', 95) }))
      .toBe(`checkFrameRates: results first differ at tick 0 (16.67 ms), in result.ship.x

  one frame a tick        0
  stalls of up to 250 ms  1

Look for state that changes outside a tick, and for rules that read a timestamp or wall time.`);
  });

  it.each([17, 100, 251, 500, 1000 / 3, 1001])('catches it with one press at %d ms', (at) => {
    const game: Game = (loop, input$) => {
      let down = false;
      input$.subscribe(() => (down = true));
      return loop.tick$.pipe(map(() => down));
    };
    expect(messageOf(game, { input: inputScript().press('A', at) })).toContain('first differ');
  });

  it.each([0, 10, 16, 1000 / 60])('catches it with a press in the first tick, at %d ms', (at) => {
    const game: Game = (loop, input$) => {
      let speed = 0;
      input$.subscribe(({ value }) => (speed = value));
      return loop.tick$.pipe(scan((x) => x + speed, 0));
    };
    expect(messageOf(game, { input: inputScript().press('KeyW', at) })).toMatch(
      /first differ at tick 0 .*a tick, input 3 ticks later +0\n.*later +1\n.*outside a tick/s,
    );
  });

  it.each([0, 10, 1000 / 60])('passes a sound press at %d ms, and reports it undelayed', (at) => {
    const game: Game = (loop, input$) =>
      loop.tick$.pipe(
        withActions(createActions(loop, { go: button(['KeyW']) }, { input: input$ })),
        scan((x, [, { go }]) => x + Number(go.held), 0),
      );
    const options = { input: inputScript().press('KeyW', at), duration: 1000 };
    const { runs, count, last } = checkFrameRates(game, options);
    expect([runs.length, count, last]).toEqual([10, 60, 60]);
  });

  it('fails a game that never subscribes to the script', () => {
    expect(messageOf((loop) => loop.tick$.pipe(map(Boolean)))).toContain(
      'input was sent, but nothing subscribed to input$. Pass it to the game',
    );
  });

  /** Reports each tick whether 300 ms have passed since it last did, by some reading of time. */
  const cooldown = (now: (timestamp: number) => number): Game => {
    return (loop) => {
      let since: number | undefined;
      return loop.tick$.pipe(
        map(({ timestamp }) => now(timestamp) - (since ??= now(timestamp)) > 305),
        map((ready) => (ready && (since = undefined), ready)),
      );
    };
  };

  it.each<[string, Game]>([
    [
      'state changed in frame$',
      (loop) => {
        let x = 0;
        loop.frame$.subscribe(({ delta }) => (x += delta));
        return loop.tick$.pipe(map(() => Math.round(x)));
      },
    ],
    ['a timestamp', (loop) => loop.tick$.pipe(map(({ timestamp }) => Math.round(timestamp)))],
    ['the time between timestamps', cooldown((timestamp) => timestamp)],
    ['Date.now', cooldown(() => Date.now())],
    ['performance.now', cooldown(() => performance.now())],
    ['a timer on wall time', (loop) => loop.tick$.pipe(throttleTime(100), map(Boolean))],
  ])('catches %s', (_, game) => {
    expect(messageOf(game, {})).toMatch(/^checkFrameRates: results first differ.*outside a tick/s);
  });

  it('tells chance from the frame rate', () => {
    expect(messageOf((loop) => loop.tick$.pipe(map(() => Math.random())), {})).toMatch(
      /at tick 0 .*Two runs with the same frames differ too. Look for Math.random/s,
    );
  });

  it.each<[string, Game]>([
    ['emitted "Enter" outside a tick, at 100 ms', (_, in$) => in$.pipe(map((e) => e.control))],
    ['emitted 0 outside a tick, at 0 ms', (loop) => loop.frame$.pipe(map((f) => f.index))],
    ['emitted 0 outside a tick, at 0 ms', (loop) => loop.real.tick$.pipe(map((t) => t.index))],
  ])('fails a pipeline that %s', (what, game) => {
    expect(messageOf(game)).toContain(`checkFrameRates at one frame a tick: the pipeline ${what}.`);
  });

  it.each([NEVER, EMPTY, of(1)])('fails a pipeline that emits in no tick', (stream) => {
    expect(messageOf(() => stream, {})).toBe(
      'checkFrameRates: no tick emitted a value in 2000 ms, so there is nothing to compare',
    );
  });

  it("fails on the pipeline's error, and on an uncaught one", () => {
    const cause = new Error('boom');
    const broken: Game = (loop, input$) =>
      input$.pipe(
        onTick(loop),
        map(() => {
          throw cause;
        }),
      );
    expect(failureOf(() => checkFrameRates(broken, { input }))).toMatchObject({
      message:
        'checkFrameRates at one frame a tick: the pipeline failed in tick 5: Error: boom\n' +
        '    in "onTick" (input phase) of "loop" at tick 5',
      cause,
    });
    expect(messageOf((...args) => (broken(...args).subscribe(), soundGame(...args)))).toBe(
      'checkFrameRates at one frame a tick: uncaught by 100 ms: Error: boom\n' +
        '    in "onTick" (input phase) of "loop" at tick 5',
    );
  });

  it.each([true, false])('leaves nothing behind (passing: %s)', (passes) => {
    const globals = () =>
      [
        [Date, 'now'] as const,
        [performance, 'now'] as const,
        [asyncScheduler, 'schedule'] as const,
      ].map(([owner, key]) => Object.getOwnPropertyDescriptor(owner, key));
    const before = globals();
    let open = 0;
    const game: Game = (loop, input$) => {
      open += 2;
      loop.disposed$.subscribe(() => open--);
      input$.subscribe({ complete: () => open-- });
      return passes ? loop.tick$.pipe(map(Boolean)) : loop.frame$;
    };
    if (passes) checkFrameRates(game);
    else messageOf(game);
    expect(open).toBe(0);
    expect(globals()).toEqual(before);
  });

  it.each([
    [{ fps: [] }, 'fps must be a list of frame rates, got an array'],
    [{ fps: [2] }, 'fps must be at least 4, or frames outlast maxDelta, got 2'],
    [{ input, duration: 10 }, "duration must be at least the script's 1500, got 10"],
    [{ input: NEVER as never }, 'input must be an inputScript() or a recording, got an object'],
    [
      { script: input } as never,
      'unknown option "script"; it takes input, duration, fps, seed, hz, step, maxDelta',
    ],
    [{ seed: 0.5 }, 'seed must be a whole number from 0 up, got 0.5'],
  ])('names a bad option', (options, problem) => {
    expect(messageOf(soundGame, options)).toBe(`checkFrameRates: ${problem}`);
  });

  it('rejects a game that returns no stream', () => {
    expect(messageOf((() => {}) as never)).toBe(
      'checkFrameRates: what game returns must be an Observable, got undefined',
    );
  });
});
