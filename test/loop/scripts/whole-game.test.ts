import { map as stockMap, type Observable } from 'rxjs';
import {
  bufferPress,
  button,
  combo,
  type ControlEvent,
  createActions,
  createLoop,
  gestures,
  heldTime,
  type Loop,
  script,
  slowMotion,
  type TimeSource,
  withActions,
} from 'tickstream';
import { createRecorder } from 'tickstream/devtools';
import { host, predict } from 'tickstream/net';
import {
  concat,
  exhaustMap,
  finalize,
  merge,
  of,
  race,
  repeat,
  switchMap,
  tap,
} from 'tickstream/rules';
import { defineSimulation, field, inputLayout, simulate, syncTest } from 'tickstream/sim';
import {
  checkFrameRates,
  checkOrder,
  createNetwork,
  inputScript,
  manualClock,
  playRecording,
} from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { startRules } from '../../rules/rig';
import { startLoop } from '../../support/loops';

const createFight = () => ({
  y: 0,
  slams: 0,
  staggers: 0,
  hits: 0,
  isSwinging: false,
  charge: 0,
  combos: 0,
  gestures: '',
});
type Fight = ReturnType<typeof createFight>;
type Attack = { readonly held: boolean; readonly pressed?: boolean };

/** A boss who rises and slams, unless a swing staggers him first. Each hit stops `world` briefly. */
function fight(
  root: TimeSource,
  attack$: (name: string) => Observable<Attack>,
  state: () => Fight,
  rest: () => number,
): Observable<unknown> {
  const world = root.timeline('world');
  const boss = script(world, { name: 'boss', after: 'swing' }, ({ wait, until, tween, act }) =>
    concat(
      race(
        concat(
          tween({ from: () => state().y, to: 4, duration: 310 }, (y) => (state().y = y)),
          of('slams' as const),
        ),
        concat(
          until(() => state().isSwinging),
          of('staggers' as const),
        ),
      ).pipe(switchMap((outcome) => act(() => state()[outcome]++))),
      tween({ from: () => state().y, to: 0, duration: 90 }, (y) => (state().y = y)),
      wait(rest),
    ).pipe(repeat()),
  );
  const swings = script(world, { name: 'swing', after: 'buffer' }, ({ wait, act }) =>
    attack$('buffer').pipe(
      bufferPress(world, (attack) => attack, { duration: 120, until: () => !state().isSwinging }),
      exhaustMap(() =>
        concat(
          act(() => (state().isSwinging = true)),
          wait(55),
          act(() => state().hits++),
          world.warp(slowMotion({ scale: 0, duration: 80 })),
          wait(70),
          act(() => (state().isSwinging = false)),
        ),
      ),
    ),
  );
  const same = (attack: Attack) => attack;
  return merge(
    boss,
    swings,
    attack$('charge').pipe(
      heldTime(world, same),
      tap((ms) => (state().charge = ms)),
    ),
    attack$('combo').pipe(
      combo(world, [same, same]),
      tap(() => state().combos++),
    ),
    attack$('gestures').pipe(
      gestures(world, same),
      tap((name) => (state().gestures += name[0])),
    ),
  );
}

describe('a fight on a loop', () => {
  function createGame(loop: Loop, input$: Observable<ControlEvent>) {
    const actions = createActions(loop, { attack: button('KeyJ') }, { input: input$ });
    const state = createFight();
    const attack$ = (name: string) =>
      loop
        .timeline('world')
        .ticks({ name })
        .pipe(
          withActions(actions),
          stockMap(([, { attack }]) => attack),
        );
    fight(
      loop,
      attack$,
      () => state,
      () => 200,
    ).subscribe();
    return loop.ticks({ name: 'results', phase: 'post' }).pipe(stockMap(() => ({ ...state })));
  }
  const input = inputScript()
    .tap('KeyJ', 105)
    .tap('KeyJ', 205)
    .hold('KeyJ', { from: 1205, to: 1905 })
    .tap('KeyJ', 2505);

  it('is the same at any frame rate', () => {
    const { last } = checkFrameRates(createGame, { input });
    expect(last).toMatchObject({ hits: 4, combos: 1, gestures: 'dht' });
    expect(last.slams).toBeGreaterThan(0);
    expect(last.staggers).toBeGreaterThan(0);
  });

  it('rests on no order that it has not declared', () => {
    expect(() => checkOrder(createGame, { input })).not.toThrow();
  });

  it.each([30, 60, 144])('plays again from a recording at %d fps, with a pause in it', (fps) => {
    const clock = manualClock();
    const loop = createLoop({ clock });
    const recorder = createRecorder(loop);
    const states: Fight[] = [];
    createGame(loop, input.play(clock).pipe(recorder.input)).subscribe((state) =>
      states.push(state),
    );
    loop.start();
    clock.run({ fps, duration: 1400 });
    loop.timeline('world').pause();
    clock.run({ fps, duration: 300 });
    loop.timeline('world').resume();
    clock.run({ fps, duration: 1500 });
    expect(states.at(-1)!.hits).toBe(4);
    expect(playRecording(recorder.save(), createGame)).toEqual(states);
  });
});

describe('a fight in a match', () => {
  const define = (view?: (state: Fight) => Fight) =>
    defineSimulation({
      id: 'fight',
      version: 1,
      hz: 60,
      seats: 1,
      input: inputLayout({ held: field.held() }),
      create: createFight,
      seatRules: (game, seat) =>
        fight(
          game,
          () => game.input$(seat),
          () => game.state,
          () => game.random.int(50, 300),
        ),
      ...(view && { view }),
    });
  const mash = ({ index }: { index: number }) => ({ held: index % 47 < 3 || index % 200 > 160 });

  it.each([1, 2])('passes the sync test with seed %d', (seed) => {
    expect(syncTest(define(), { seed, ticks: 300 }).warnings).toEqual([]);
  });

  it('goes on from a saved game as if it had never stopped', () => {
    const play = (isReloaded: boolean) => {
      const { loop, tick } = startLoop({ hz: 60 });
      const match = simulate(define(), { loop, seed: 1 });
      let last!: Fight;
      loop.tick$.pipe(stockMap(mash), match.run).subscribe();
      match.state$.subscribe(({ current }) => (last = current));
      for (let i = 0; i < 60; i++) {
        tick(7);
        if (isReloaded) match.load(match.save());
      }
      return last;
    };
    expect(play(true)).toEqual(play(false));
    expect(play(true).hits).toBeGreaterThan(5);
  });

  it.each([
    ['without a view', undefined],
    ['with a view', (state: Fight) => state],
  ])('is predicted by a client %s', (_name, view) => {
    const game = define(view);
    const network = createNetwork({ seed: 1 });
    const [server, client] = [60, 144].map((fps) =>
      createLoop({ clock: network.clock(fps), hz: 60 }),
    ) as [Loop, Loop];
    const room = host(game, { loop: server, seed: 1 });
    const route = network.route({ latency: 40 });
    const match = predict(game, { loop: client, server: route.to((far) => room.accept(far)) });
    const hits = { server: 0, client: 0 };
    room.state$.subscribe(({ current }) => (hits.server = current.hits));
    match.state$.subscribe(({ current }) => (hits.client = current.hits));
    client.tick$
      .pipe(
        stockMap((tick) => (tick.time < 4000 ? mash(tick) : { held: false })),
        match.run,
      )
      .subscribe();
    server.start();
    client.start();
    network.run(5000);
    expect(hits.server).toBeGreaterThan(3);
    expect(hits.client).toBe(hits.server);
    match.dispose();
    room.dispose();
  });
});

describe('a script in rules', () => {
  it("is cancelled by its timeline's disposal, and stays so after a load", () => {
    const { play } = startRules((game) => {
      const level = game.timeline('level');
      const log = (entry: string) => () => void game.state.log.push(entry);
      const cutscene = script(level, {}, ({ wait, act }) =>
        concat(
          act(log('start')),
          wait(50).pipe(finalize(log('step finalized'))),
          act(log('next step')),
        ),
      ).pipe(finalize(log('script finalized')));
      return merge(
        concat(cutscene, of(0).pipe(tap(log('reward')))),
        script(game, {}, ({ wait, act }) =>
          concat(
            wait(25),
            act(() => level.dispose()),
          ),
        ),
      );
    });
    expect(play(10)).toEqual(['start', 'step finalized', 'script finalized']);
  });

  it('goes on in the same tick under an outer repeat, across loads', () => {
    const { play } = startRules((game) =>
      script(game, {}, ({ wait, act }) =>
        concat(
          act(() => game.state.log.push(game.time)),
          wait(15),
        ),
      ).pipe(repeat()),
    );
    expect(play(6)).toEqual([10, 20, 30, 50, 60]);
  });

  it('fails the match if it loops in no time', () => {
    const { play } = startRules((game) =>
      script(game, { name: 'boss' }, ({ act }) => act(() => {}).pipe(repeat())),
    );
    expect(() => play(1)).toThrow('script: "boss" has run 10000 steps while no time passed');
  });

  it('is named when a step keeps what cannot be saved', () => {
    const { play } = startRules((game) =>
      script(game, { name: 'boss' }, ({ tween, wait }) =>
        concat(
          tween(
            { from: () => game.state.enemies[0]!, to: { id: 2 }, duration: 50, lerp: (a) => a },
            () => {},
          ),
          wait(1),
        ),
      ),
    );
    expect(() => play(3)).toThrow('tween in "boss" of rules');
  });

  it('refuses a timeline from outside the match', () => {
    const { loop } = startLoop();
    expect(() => startRules(() => script(loop, {}, ({ wait }) => wait(1)))).toThrow(
      'outside the match',
    );
  });
});
