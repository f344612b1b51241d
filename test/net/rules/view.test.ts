import { type Observable, map as stockMap } from 'rxjs';
import {
  createBus,
  createStateMachine,
  hold,
  pulse,
  ramp,
  slowMotion,
  type TimeEffect,
  type Timeline,
  timerAt,
} from 'tickstream';
import * as R from 'tickstream/rules';
import { defineSimulation, type Game } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { DASH_TICKS, entities, input, LINKS, LINKS_AND_RATES } from './dash';
import { startRoom } from './rig';

const base = { id: 'hidden', version: 1, hz: 60, seats: 3, input };
const textOf = (messages: Uint8Array[]) => Buffer.concat(messages).toString('latin1');

/**
 * A game whose rules, shared pieces and seat 1 keep a secret word. How much they subscribe, which timers
 * and timelines they have and when those fire all follow from a secret number.
 */
function createSecrets(word: string, number: number, { hasView = true } = {}) {
  const busy = (time: Pick<Timeline, 'scheduler' | 'tick$'>, secret: string) =>
    R.interval(10 + number, time.scheduler).pipe(
      R.map((count) => `${secret}-${count}`),
      R.mergeMap(() => R.merge(time.tick$.pipe(R.take(number)), timerAt(time as Timeline, number))),
    );
  return defineSimulation({
    ...base,
    create: () => ({ x: [0, 0, 0] }),
    ...(hasView && { view: (state: { x: number[] }) => state }),
    entities,
    shared: (game) => ({
      world: game.timeline('world'),
      vault: game.timeline(`timeline-${word}`),
      held: hold(R.timer(1, game.scheduler).pipe(R.map(() => `shared-${word}`)), ''),
    }),
    rules: (game) => {
      const { world, vault } = game.shared;
      vault.scale = number;
      return R.merge(
        busy(game, `rules-${word}`),
        busy(world, `rules-${word}`),
        busy(game.timeline('brief'), word),
        vault.warp(pulse({ hz: number, amplitude: 0.5 })),
        world.timeline(`child-${word}`).tick$,
      );
    },
    seatRules: (game, seat) => {
      const { world } = game.shared;
      const brief = game.timeline('brief');
      return R.merge(
        seat === 1 ? busy(world, `seat-${word}`) : R.EMPTY,
        R.timer(900, game.scheduler).pipe(R.tap(() => brief.dispose())),
        game.input$(seat).pipe(
          R.filter(({ dash }) => dash),
          R.mergeMap(() => R.merge(R.timer(300, world.scheduler), timerAt(world, 9000))),
          R.mergeMap(() => world.tick$.pipe(R.takeUntil(R.timer(150, game.scheduler)))),
          R.tap(() => game.state.x[seat]!++),
        ),
      );
    },
  });
}

/** Everything that seat 0 is sent after the welcome, which has a random token. */
function eavesdrop(game: ReturnType<typeof createSecrets>, link: keyof typeof LINKS) {
  const { join, run, state } = startRoom(game);
  const spy = join(LINKS[link]);
  run(600);
  const other = join(LINKS[link]);
  run(1000);
  spy.press({ dash: true });
  run(1000);
  expect(state().x[0]).toBeGreaterThan(5);
  expect(spy.state()).toEqual(state());
  return { spy: spy.sent.slice(1), other };
}

describe('the secrets of a game with a view', () => {
  it("are in no byte that another seat's client gets, though they are without the view", () => {
    const hidden = eavesdrop(createSecrets('plum', 3), 'reliable');
    const open = eavesdrop(createSecrets('plum', 3, { hasView: false }), 'reliable');
    for (const place of ['rules', 'shared', 'seat', 'timeline', 'child'])
      expect(textOf(open.spy)).toContain(`${place}-plum`);
    expect(textOf(hidden.spy)).not.toContain('plum');
    expect(new Set(textOf(hidden.other.sent).match(/[a-z]{4}-plum/g))).toEqual(
      new Set(['seat-plum']),
    );
  });

  it('make no difference to any byte, so no order number, timer or timeline gives them away', () => {
    const [a, b] = [createSecrets('plum', 3), createSecrets('quince', 7)].map(
      (game) => eavesdrop(game, 'reliable').spy,
    );
    expect(a!.length).toBeGreaterThan(40);
    expect(a).toEqual(b);
  });

  it.each(['lossy', 'reliable'] as const)(
    "do not reach a seat's next holder, on a %s link",
    (link) => {
      const game = defineSimulation({
        ...base,
        create: () => ({ x: [0, 0, 0] }),
        view: (state) => state,
        entities: (state) => entities(state),
        seatRules: (game, seat) =>
          game.input$(seat).pipe(
            R.filter(({ strike }) => strike),
            R.map(() => 'plum'),
            R.switchMap(() => game.timeline('quince').tick$),
          ),
      });
      const { join, run } = startRoom(game);
      const first = join(LINKS[link]);
      run(1500);
      first.press({ strike: true });
      run(500);
      first.route.set({ loss: 0 });
      first.match.dispose();
      const next = join(LINKS[link]);
      run(2000);
      expect(textOf(first.sent)).toMatch(/plum/);
      expect(textOf(first.sent)).toMatch(/quince/);
      expect(next.seat()).toBe(0);
      expect(next.states.values.length).toBeGreaterThan(30);
      expect(textOf(next.sent)).not.toMatch(/plum|quince/);
    },
  );
});

interface StopState {
  x: number[];
  rates: number[];
  log: string[];
}

/** The server's rules start an effect on the world at 3 s. Players dash on a timeline below the world. */
function createStop(effect: () => TimeEffect, onRules: () => unknown = () => {}) {
  return defineSimulation({
    ...base,
    create: (): StopState => ({ x: [0, 0, 0], rates: [0, 0, 0], log: [] }),
    view: (state) => state,
    entities: (state) => entities(state),
    shared: (game) => {
      const world = game.timeline('world');
      return { world, bodies: [0, 1, 2].map((seat) => world.timeline(`body ${seat}`)) };
    },
    rules: (game) => {
      onRules();
      const { world, bodies } = game.shared;
      return timerAt(game, 3000).pipe(
        R.mergeMap(() =>
          R.merge(world.warp(effect()), bodies[0]!.warp(slowMotion({ scale: 2, duration: 200 }))),
        ),
      );
    },
    seatRules: (game, seat) => {
      const body = game.shared.bodies[seat]!;
      return R.merge(
        R.of(0).pipe(R.tap(() => game.state.log.push(`join ${seat}`))),
        body.rate$.pipe(R.tap(() => game.state.rates[seat]!++)),
        game.input$(seat).pipe(
          R.filter(({ strike }) => strike),
          R.switchMap(() => body.warp(slowMotion({ scale: 0.5, duration: 250, ease: 50 }))),
        ),
        game.input$(seat).pipe(
          R.filter(({ dash }) => dash),
          R.exhaustMap(() => body.tick$.pipe(R.takeUntil(R.timer(500, body.scheduler)))),
          R.tap(({ delta }) => (game.state.x[seat]! += delta / (1000 / 60))),
        ),
      ).pipe(R.finalize(() => game.state.log.push(`leave ${seat}`)));
    },
  });
}

const hitStop = () => slowMotion({ scale: 0, duration: 410 });

/** Dashes into the effect, and checks each tick that was predicted once the client knew of it. */
function expectPredicted(effect: () => TimeEffect, link: keyof typeof LINKS, fps: number) {
  const { join, run, state, stateAt } = startRoom(createStop(effect));
  const player = join(LINKS[link], { fps });
  run(2820);
  player.press({ dash: true });
  run(180);
  while (player.snapshots.values.at(-1)!.tick <= 181) run(5);
  run(40);
  const [from, corrections] = [player.states.values.length, player.mispredictions.values.length];
  player.press({ strike: true });
  const before = state().x[0]!;
  run(2500);

  expect(state().x[0]).toBeGreaterThan(before + 2);
  for (const { tick, current } of player.states.values.slice(from, -30)) {
    expect(current.x[0]).toBeCloseTo(stateAt(tick)!.x[0]!, 9);
    expect(current.rates).toEqual(stateAt(tick)!.rates);
  }
  expect(player.mispredictions.values.slice(corrections)).toEqual([]);
  return corrections;
}

describe.each(LINKS_AND_RATES)('a game with a view, on a %s link at %i fps', (link, fps) => {
  it("predicts a dash under the server's hit-stop, once it knows of that", () => {
    // The start of the hit-stop cannot be foreseen.
    expect(expectPredicted(hitStop, link, fps)).toBeGreaterThan(0);
  });

  it('carries a dash through a reload and a lost connection, beside a late joiner who leaves', () => {
    const { join, run, state } = startRoom(createStop(hitStop));
    const first = join(LINKS[link], { fps });
    run(2700);
    first.press({ dash: true });
    run(300);
    const second = join({ ...LINKS[link], latency: 10 }, { fps, token: first.crash() });
    const late = join(LINKS[link], { fps });
    run(2000);
    expect(second.states.values[0]!.current.x[0]).toBeLessThan(DASH_TICKS - 2);
    expect(second.mispredictions.values).toEqual([]);

    for (const player of [second, late]) player.press({ dash: true });
    run(100);
    second.route.cut();
    run(2000);
    late.route.set({ loss: 0 });
    late.match.dispose();
    run(500);
    expect(state().log).toEqual(['join 0', 'join 1', 'leave 1']);
    expect(state().x[0]).toBeGreaterThan(2 * DASH_TICKS - 3);
    expect(state().x[1]).toBeGreaterThan(DASH_TICKS - 2);
    expect(second.state()).toEqual(state());
    expect(late.mispredictions.values).toEqual([]);
  });
});

describe('the client of a game with a view', () => {
  it.each<[string, () => TimeEffect]>([
    ['an eased slow motion', () => slowMotion({ scale: 0.2, duration: 1400, ease: 500 })],
    ['a pulse', () => pulse({ hz: 2, amplitude: 0.9 })],
    ['a ramp', () => ramp({ from: 0.1, to: 0.7, duration: 600 })],
    ["a user's steady effect", () => stockMap(() => 0.4)],
  ])("predicts a dash under the server's %s", (_, effect) => {
    expectPredicted(effect, 'reliable', 60);
  });

  it('never runs the rules of the match', () => {
    let runs = 0;
    const { join, run } = startRoom(createStop(hitStop));
    const player = join({}, { game: createStop(hitStop, () => runs++) });
    run(1000);
    expect(player.states.values.length).toBeGreaterThan(30);
    expect(runs).toBe(0);
  });

  type Shared = { world: Timeline; clock: { tick$: Timeline['tick$'] } };
  type Speed = (game: Game<{ x: number[] }, unknown, never, Shared>) => Observable<number>;

  it.each<[string, Speed]>([
    ['reads in a callback', (game) => game.tick$.pipe(R.map(() => game.shared.world.rate))],
    ['names in a callback', (game) => game.tick$.pipe(R.map(() => game.timeline('world').rate))],
    ['knows only a stream of', (game) => game.shared.clock.tick$.pipe(R.map(({ delta }) => delta))],
  ])('gets the scale and the pauses of a timeline that it %s', (_, speed) => {
    const game = defineSimulation({
      ...base,
      create: () => ({ x: [0, 0, 0] }),
      view: (state) => state,
      entities: (state) => entities(state),
      shared: (game) => {
        const world = game.timeline('world');
        world.scale = 0.25;
        return { world, clock: { tick$: world.tick$ } };
      },
      rules: (game) => timerAt(game, 3000).pipe(R.tap(() => game.shared.world.pause())),
      seatRules: (game, seat) =>
        speed(game as never).pipe(R.tap((distance) => (game.state.x[seat]! += distance))),
    });
    const { join, run, state, stateAt } = startRoom(game);
    const player = join(LINKS.reliable);
    run(2000);
    const { tick, current } = player.states.values.at(-1)!;
    run(2000);
    expect(current.x[0]).toBeGreaterThan(10);
    expect(current).toEqual(stateAt(tick));
    expect(player.state()).toEqual(state());
  });

  it('runs nothing of shared, and goes on with a scope that the server has put it in', () => {
    const game = defineSimulation({
      ...base,
      create: () => ({ x: [0, 0, 0], beats: 0, left: 0 }),
      view: (state) => state,
      entities: (state) => entities(state),
      shared: (game) => ({
        bus: createBus<{ strike: undefined }>(),
        phase: createStateMachine(game, {
          initial: 'lobby',
          transitions: { lobby: ['play'], play: ['over'], over: [] },
        }),
        beat$: game.tick$.pipe(
          R.tap(() => game.state.beats++),
          R.share(),
        ),
      }),
      rules: (game) => timerAt(game, 1).pipe(R.tap(() => game.shared.phase.go('play'))),
      seatRules: (game, seat) => {
        const { bus, phase, beat$ } = game.shared;
        return R.merge(
          beat$,
          phase.during('play', () => game.tick$.pipe(R.tap(() => game.state.x[seat]!++))),
          phase.leaving('play').pipe(R.finalize(() => game.state.left++)),
          bus.on('strike').pipe(R.tap(() => phase.go('over'))),
          game.input$(seat).pipe(R.tap(({ strike }) => strike && bus.publish('strike'))),
        );
      },
    });
    const { join, run, state } = startRoom(game);
    const player = join(LINKS.reliable);
    run(2000);
    expect(player.state().x[0]).toBeGreaterThan(state().x[0]!);
    expect(player.state().beats).toBeLessThan(state().beats);
    player.press({ strike: true });
    run(1000);
    expect(player.states.error).toBeUndefined();
    expect(player.state()).toMatchObject({ x: state().x, left: 1 });
  });
});
