// The compiler checks most of this file, in `npm run typecheck`.
import type { ObservedValueOf } from 'rxjs';
import { createBus } from 'tickstream';
import { createRandom } from 'tickstream/math';
import { filter, map, tap } from 'tickstream/rules';
import {
  type Context,
  createRunner,
  defineSimulation,
  type EventReport,
  eventTypes,
  field,
  type Game,
  type GameEvent,
  inputLayout,
  simulate,
  type Simulation,
} from 'tickstream/sim';
import { describe, expect, expectTypeOf, it } from 'vitest';
import { record, startLoop } from '../../support/loops';

const basics = {
  id: 'typed',
  version: 1,
  hz: 100,
  seats: 1,
  input: inputLayout({ fire: field.held() }),
};

interface Hit {
  type: 'hit';
  key: number;
  damage: number;
}
interface End {
  type: 'end';
  key: 0;
}
const hit: Hit = { type: 'hit', key: 1, damage: 5 };

/** The reports of a game's first tick. */
function firstReports<State, Input, Event extends GameEvent>(
  game: Simulation<State, Input, Event>,
) {
  const { loop, tick } = startLoop();
  const match = simulate(game, { loop });
  const reports = record(match.event$);
  record(match.state$);
  tick();
  loop.dispose();
  return reports.values;
}

describe('without annotations', () => {
  it('infers the state and input of a step, and lets an event have a payload', () => {
    const game = defineSimulation({
      ...basics,
      create: (seed) => ({ health: seed }),
      step(state, [seat], { emit }) {
        expectTypeOf(state).toEqualTypeOf<{ health: number }>();
        expectTypeOf(seat!.input.fire).toEqualTypeOf<boolean>();
        emit({ type: 'hit', key: 1, damage: 5 });
        // @ts-expect-error: every event has a key.
        expectTypeOf(() => emit({ type: 'hit', damage: 5 })).toBeFunction();
        return state;
      },
    });
    const { event } = firstReports(game)[0]!;
    expectTypeOf(event.type).toEqualTypeOf<string>();
    expectTypeOf(event.damage).toBeUnknown();
    expect(event.damage).toBe(5);
  });

  it('infers the state, input and shared pieces of pipelines', () => {
    const duel = defineSimulation({
      ...basics,
      create: (seed) => ({ health: seed }),
      shared: (game) => ({ bus: createBus<{ shot: number }>(), world: game.timeline('world') }),
      rules: (game) =>
        game.shared.bus.on('shot').pipe(
          tap((damage) => {
            expectTypeOf(damage).toEqualTypeOf<number>();
            expectTypeOf(game.state).toEqualTypeOf<{ health: number }>();
            game.emit({ type: 'hit', key: 1, damage });
          }),
        ),
      seatRules: (game, seat) =>
        game.input$(seat).pipe(
          filter(({ fire }) => fire),
          // @ts-expect-error: the bus has no such topic.
          tap(() => () => game.shared.bus.publish('shout', 5)),
          map(() => game.shared.bus.publish('shot', 5)),
        ),
    });
    const runner = createRunner(duel);
    expectTypeOf(runner.state).toEqualTypeOf<{ health: number }>();
    expect(runner.step([{ fire: true }]).map(({ damage }) => damage)).toEqual([5]);
  });
});

describe('eventTypes', () => {
  it('types emit and event$, and leaves the rest inferred', () => {
    const announce = (game: Game<unknown, unknown, End>) => game.emit({ type: 'end', key: 0 });
    const game = defineSimulation({
      ...basics,
      events: eventTypes<Hit | End>(),
      create: () => ({ health: 9 }),
      shared: () => ({ damage: 5 }),
      step(state, _, { emit }) {
        emit({ type: 'hit', key: state.health, damage: 1 });
        // @ts-expect-error: a hit has a damage.
        expectTypeOf(() => emit({ type: 'hit', key: 1 })).toBeFunction();
        return state;
      },
      rules: (game) =>
        game.input$(0).pipe(
          tap(() => {
            game.emit({ type: 'hit', key: game.state.health + 1, damage: game.shared.damage });
            announce(game);
            // @ts-expect-error: no such event was declared.
            expectTypeOf(() => game.emit({ type: 'miss', key: 1 })).toBeFunction();
          }),
        ),
    });
    type Reports = ReturnType<typeof simulate<{ health: number }, unknown, Hit | End>>['event$'];
    const reports = firstReports(game).filter(({ status }) => status === 'confirmed');
    expectTypeOf(reports).toEqualTypeOf<ObservedValueOf<Reports>[]>();
    expect(reports.map(({ event }) => (event.type === 'hit' ? event.damage : 0))).toEqual([
      5, 0, 1,
    ]);
  });

  it('must be called', () => {
    const game = { ...basics, events: eventTypes, create: () => 0, step: () => 0 };
    expect(() => defineSimulation(game as never)).toThrow('game.events must be an object');
  });
});

describe('a game with a step', () => {
  const context = (emit: (event: GameEvent) => void): Context => ({
    tick: 1,
    random: createRandom(0),
    emit,
    raycast: () => undefined,
    commands: [],
    refuse: () => {},
    isAuthority: true,
  });

  it('can have that step called, however the game was typed', () => {
    const definition = { ...basics, create: () => 0, step: (count: number) => count + 1 };
    const annotated: Simulation<number, { fire: boolean }> = defineSimulation(definition);
    const explicit = defineSimulation<number, { fire: boolean }, Hit>(definition);
    const args: [number, never[], Context] = [1, [], context(() => {})];
    expect([
      defineSimulation(definition).step(...args),
      annotated.step(...args),
      explicit.step(...args),
    ]).toEqual([2, 2, 2]);
  });

  it('takes its events from an annotated context', () => {
    const game = defineSimulation({
      ...basics,
      create: () => 0,
      step: (state, _, { emit }: Context<Hit>) => (emit(hit), state),
    });
    expectTypeOf(firstReports(game)).toEqualTypeOf<EventReport<Hit>[]>();
  });

  it('may give an undeclared context to functions that have their own types', () => {
    const strike = ({ emit }: Context<Hit>) => emit(hit);
    const finish = ({ emit }: Context) => emit({ type: 'end', key: 0, winner: 1 });
    const game = defineSimulation({
      ...basics,
      create: () => 0,
      step(state, _, context) {
        context.emit(hit);
        strike(context);
        finish(context);
        return state;
      },
    });
    const reports: EventReport[] = firstReports(game);
    expect(reports).toHaveLength(6);
  });

  it('can be defined again by a generic function', () => {
    const bump = <State, Input, Event extends GameEvent>(
      game: Simulation<State, Input, Event>,
    ): Simulation<State, Input, Event> => defineSimulation({ ...game, version: game.version + 1 });
    expect(bump(defineSimulation({ ...basics, create: () => 0, step: (n) => n })).version).toBe(2);
  });
});

it('gives a game of pipelines a step that changes nothing, for a wrapper to call', () => {
  const game = defineSimulation({
    ...basics,
    create: () => ({ ticks: 0, steps: 0 }),
    rules: (game) => game.tick$.pipe(tap(() => game.state.ticks++)),
  });
  const runner = createRunner({
    ...game,
    step: (state, ...rest) => game.step({ ...state, steps: state.steps + 1 }, ...rest),
  });
  runner.step();
  expect(runner.state).toEqual({ ticks: 1, steps: 1 });
});
