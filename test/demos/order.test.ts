// Each demo's own pipelines, without their view, give the same results in any undeclared order.
import { filter, ignoreElements, map, merge, type Observable, startWith, Subject, tap } from 'rxjs';
import {
  type ControlEvent,
  createActions,
  createLoop,
  hold,
  type Loop,
  withActions,
} from 'tickstream';
import { createHeap } from 'tickstream/columns';
import { createPool } from 'tickstream/jobs';
import { hashData } from 'tickstream/math';
import { host, type Peers, predict, rollback, type Transport } from 'tickstream/net';
import { simulate } from 'tickstream/sim';
import { checkOrder, createNetwork, inputScript } from 'tickstream/testing';
import { describe, expect, it, vi } from 'vitest';
import { controls as arcadeControls, firstPlayer, secondPlayer } from '../../demos/arcade/controls';
import { createGame as createArcade } from '../../demos/arcade/game';
import { arcade } from '../../demos/arcade/rules/arcade';
import { walkInCircles } from '../../demos/arena-cluster/walk';
import { game as online } from '../../demos/arena-online/rules/game';
import { withSlips } from '../../demos/arena-p2p/slips';
import { arena } from '../../demos/arena/rules/arena';
import { SPAWNS } from '../../demos/arena/rules/map';
import type { Input, State } from '../../demos/arena/rules/state';
import { readControls, readRewind } from '../../demos/arena/view/controls';
import { createGame as createBulletTime } from '../../demos/bullet-time/headless';
import { createField } from '../../demos/jobs/field';
import { play } from '../../demos/jobs/game';
import * as jobs from '../../demos/jobs/jobs';
import { FIRST_WALLS, NO_WALLS } from '../../demos/jobs/walls';
import { createGame as createStarter } from '../../demos/starter/src/headless';
import { flyShips } from '../../demos/step-lab/ships';
import { readStick } from '../../demos/step-lab/steering';
import { flyFlock } from '../../demos/swarm/flock';
import { FLOCKS } from '../../demos/swarm/rules';

type Input$ = Observable<ControlEvent>;

/** A scripted control's values, which stand for a slider or a button of the page. */
const valuesOf = (input$: Input$, name: string): Observable<number> =>
  input$.pipe(
    filter(({ control }) => control === name),
    map(({ value }) => value),
  );

/** Emits what `read` finds at the end of each tick. */
const results = <T>(loop: Loop, read: () => T): Observable<T> =>
  loop.ticks({ name: 'results', phase: 'post', order: 1 }).pipe(map(read));

/** A check plays its game many times over. */
const SLOW = { timeout: 300_000 };

describe('the arcade', SLOW, () => {
  it('alone: a fight, a rewind, a save, a pause and a load', () => {
    let stored: string | null = null;
    vi.stubGlobal('localStorage', {
      getItem: () => stored,
      setItem: (_: string, text: string) => (stored = text),
    });
    const input = inputScript()
      .tap('Enter', 100)
      .press('Space', 200)
      .hold('KeyD', { from: 500, to: 1200 })
      .hold('KeyR', { from: 1500, to: 1700 })
      .tap('KeyK', 3000)
      .tap('KeyP', 3200)
      .tap('KeyP', 3400)
      .tap('KeyL', 3600)
      .tap('KeyX', 5000)
      .hold('KeyA', { from: 6000, to: 8000 });
    const { last } = checkOrder(createArcade, { input });
    expect(last.score.points).toBeGreaterThan(0);
  });

  // In co-op each peer has a loop of its own, whose slots the check does not reach.
  it('with two ships on one loop, whose guns and novas fire in the same tick', () => {
    const game = (loop: Loop, input: Input$) => {
      const match = simulate(arcade, { loop, seed: 1 });
      const pressed$ = loop.tick$.pipe(withActions(createActions(loop, arcadeControls, { input })));
      const seats = [firstPlayer, secondPlayer].map((read, seat) =>
        pressed$.pipe(
          map(([, pressed]) => read(pressed)),
          match.runAs(seat),
          ignoreElements(),
        ),
      );
      return merge(...seats, match.state$.pipe(map(({ current }) => current)));
    };
    const input = inputScript()
      .press('Space', 500)
      .press('KeyM', 500)
      .tap('KeyX', 500)
      .tap('KeyN', 500)
      .hold('ArrowUp', { from: 1000, to: 1300 });
    const { last } = checkOrder(game, { input, duration: 7000 });
    expect(last.score.points).toBeGreaterThan(0);
  });

  it('in co-op, and in the replay of that game', () => {
    const input = inputScript()
      .tap('KeyC', 100)
      .press('Space', 1000)
      .press('KeyM', 1000)
      .hold('KeyA', { from: 1000, to: 1500 })
      .hold('ArrowUp', { from: 1200, to: 1700 })
      .tap('KeyP', 2500)
      .tap('KeyQ', 2600)
      .tap('KeyV', 2700)
      .hold('KeyR', { from: 3200, to: 3300 });
    const { last } = checkOrder(createArcade, { input });
    expect(last.players[1]!.at.y).toBeGreaterThan(1);
  });
});

describe('the arena', SLOW, () => {
  const input = inputScript()
    .hold('KeyW', { from: 1000, to: 1800 })
    .tap('Space', 1300)
    .hold('ArrowRight', { from: 1200, to: 2500 })
    .hold('KeyD', { from: 2000, to: 2600 });
  const controls = (loop: Loop, input$: Input$): Observable<Input> =>
    readControls(loop, input$, () => undefined);
  const current = map((states: { current: State }) => states.current);

  function expectPlayed({ players: [player] }: State): void {
    expect(player).toMatchObject({ isBot: false });
    expect(player!.position).not.toEqual(SPAWNS[0]);
  }

  /** A network whose time moves with the checked loop's ticks, and a loop for its far end. */
  function createFarEnd(loop: Loop) {
    const network = createNetwork({ seed: 1 });
    const farLoop = createLoop({ clock: network.clock(arena.hz), hz: arena.hz });
    loop.disposed$.subscribe(() => farLoop.dispose());
    loop.ticks({ name: 'network', phase: 'post' }).subscribe(({ delta }) => network.run(delta));
    farLoop.start();
    return { farLoop, route: network.route({ latency: 40, jitter: 10, loss: 0.02 }) };
  }

  it('alone, with a rewind', () => {
    const game = (loop: Loop, input$: Input$): Observable<State> => {
      const live = simulate(arena, { loop, seed: 1, historyTicks: 600 });
      const rewind$ = readRewind(loop, input$).pipe(tap(() => live.rewind(2)));
      return merge(controls(loop, input$).pipe(live.run, current), rewind$.pipe(ignoreElements()));
    };
    const { last } = checkOrder(game, { input: input.hold('KeyR', { from: 2100, to: 2300 }) });
    expectPlayed(last);
    expect(last.players[0]!.shots).toBeGreaterThan(0);
  });

  it('predicted and hosted, from the lobby of arena-online', () => {
    const game = (loop: Loop, input$: Input$): Observable<State> => {
      const { farLoop, route } = createFarEnd(loop);
      const room = host(online, { loop: farLoop, seed: 1 });
      const match = predict(online, { loop, server: route.to((far) => room.accept(far)) });
      match.send('ready', true);
      return controls(loop, input$).pipe(match.run, current);
    };
    const late = inputScript().hold('KeyW', { from: 3000, to: 5000 });
    expectPlayed(checkOrder(game, { input: late, duration: 5000 }).last);
  });

  it.each([
    ['a page', controls, input],
    ['arena-cluster', walkInCircles, undefined],
  ])('predicted and hosted, as in %s', (_, player, script) => {
    const game = (loop: Loop, input$: Input$): Observable<State> => {
      const { farLoop, route } = createFarEnd(loop);
      const room = host(arena, { loop: farLoop, seed: 1 });
      const match = predict(arena, { loop, server: route.to((far) => room.accept(far)) });
      return player(loop, input$).pipe(match.run, current);
    };
    expectPlayed(checkOrder(game, { input: script, duration: 4000 }).last);
  });

  it('under rollback, as in arena-p2p', () => {
    const game = (loop: Loop, input$: Input$): Observable<State> => {
      const { farLoop, route } = createFarEnd(loop);
      const join = (own: Loop, peers: Peers) =>
        rollback(withSlips(arena).game, { loop: own, peers, seed: 1 });
      const guest$ = new Subject<Transport>();
      const match = join(loop, { guest$ });
      const guest = join(farLoop, { host: route.to((far) => guest$.next(far)) });
      return merge(
        controls(loop, input$).pipe(match.run, current),
        walkInCircles(farLoop).pipe(guest.run, ignoreElements()),
      );
    };
    const { last } = checkOrder(game, { input });
    expectPlayed(last);
    expect(last.players[1]).toMatchObject({ isBot: false });
  });
});

it('bullet-time: hits, a bullet time and a pause', SLOW, async () => {
  const input = inputScript()
    .hold('KeyA', { from: 100, to: 1500 })
    .tap('Space', 3000)
    .hold('KeyD', { from: 3100, to: 5000 })
    .tap('KeyP', 4000)
    .tap('KeyP', 4300);
  const { last } = await checkOrder(createBulletTime, { input });
  expect(last.hits).toBeGreaterThan(0);
});

it('the starter: crates and the ball fall off, in slow motion too', SLOW, async () => {
  const input = inputScript().hold('KeyW', { from: 500, to: 7000 }).tap('Space', 1000);
  const { last } = await checkOrder(createStarter, { input });
  expect(last.score).toEqual({ level: 1, left: 7 });
});

it('jobs: the crowd grows, and the walls are cleared', SLOW, () => {
  const game = (loop: Loop, input$: Input$) => {
    const pool = createPool(jobs, { inline: true });
    loop.disposed$.subscribe(() => pool.dispose());
    const field = createField();
    const { walkers, agents$, balls$, rest$ } = play(loop, pool, field, {
      strokes$: valuesOf(input$, 'Clear').pipe(
        map(() => NO_WALLS),
        startWith(FIRST_WALLS),
      ),
      population: hold(valuesOf(input$, 'Agents'), 30),
    });
    return merge(
      merge(agents$, balls$, rest$).pipe(ignoreElements()),
      results(loop, () => ({
        arrivals: walkers.arrivals,
        agents: field.agents.count,
        walls: field.blocks.count,
        places: [field.agents, field.balls].map(({ columns: { x, y, z } }) => hashData([x, y, z])),
      })),
    );
  };
  const input = inputScript().set('Agents', { value: 120, at: 1000 }).tap('Clear', 2000);
  const { last } = checkOrder(game, { input, hz: 30 });
  expect(last).toMatchObject({ agents: 120, walls: 0 });
  expect(last.arrivals).toBeGreaterThan(0);
});

it('step-lab: all three ships are steered', SLOW, () => {
  const game = (loop: Loop, input$: Input$) => {
    const start = { position: { x: 0, y: 0, z: 0 } };
    const stick = hold(readStick(input$), { x: 0, z: 0 });
    const { stepped, blended$, plain$ } = flyShips(loop, loop.real.frame$, stick, start);
    const ships = [stepped, hold(blended$, start), hold(plain$, start)];
    return results(loop, () => ships.map(({ value }) => value));
  };
  const input = inputScript().hold('KeyD', { from: 100, to: 700 }).tap('KeyW', 400);
  const { last } = checkOrder(game, { input });
  expect(last.map(({ position }) => Math.round(position.x))).toEqual([3, 3, 3]);
});

it('swarm: the flocks grow and shrink', SLOW, () => {
  const game = (loop: Loop, input$: Input$) => {
    const heap = createHeap();
    const total = hold(valuesOf(input$, 'Birds'), 100);
    const flocks = FLOCKS.map((flock) => flyFlock(loop, heap, flock, () => total.value));
    return results(loop, () =>
      flocks.map(({ value: { count, columns } }) => ({
        count,
        places: hashData([columns.x, columns.y, columns.z].map((all) => all.subarray(0, count))),
      })),
    );
  };
  const input = inputScript()
    .set('Birds', { value: 1000, at: 300 })
    .set('Birds', { value: 500, at: 800 });
  const { last } = checkOrder(game, { input, hz: 30 });
  expect(last.map(({ count }) => count)).toEqual([450, 50]);
});
