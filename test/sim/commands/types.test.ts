import type { Observable } from 'rxjs';
import { createLoop } from 'tickstream';
import {
  type Command,
  type Context,
  createRunner,
  defineSimulation,
  type Entity,
  eventTypes,
  field,
  type Game,
  inputLayout,
  type LocalMatch,
  parseReplay,
  playReplay,
  serverOnly,
  simulate,
  type Simulation,
} from 'tickstream/sim';
import { manualClock } from 'tickstream/testing';
import { expect, expectTypeOf, it } from 'vitest';

const basics = {
  id: 'types',
  version: 1,
  hz: 60,
  seats: 2,
  input: inputLayout({ run: field.held() }),
};

/** A schema that takes digits and gives their number. */
const count = {
  '~standard': {
    version: 1,
    vendor: 'test',
    validate: (value: unknown) => ({ value: Number(value) }),
    types: undefined as { input: string; output: number } | undefined,
  },
};

it('types commands, settings and profiles from their parsers to the rules and the drivers', () => {
  const game = defineSimulation({
    ...basics,
    settings: count,
    profile: (data) => ({ name: String(data) }),
    commands: {
      say: (data) => String(data),
      buy: count,
      ready: () => undefined,
      grant: serverOnly((data) => ({ coins: Number(data) })),
    },
    create: (_, settings) => ({ limit: settings }),
    step(state, seats, context) {
      expectTypeOf(seats[0]!.profile?.data).toEqualTypeOf<{ name: string } | undefined>();
      const forHelper: Context = context;
      expect(forHelper).toBe(context);
      for (const { type, data, seat } of context.commands) {
        if (type === 'buy') expectTypeOf(data).toEqualTypeOf<number>();
        if (type === 'grant') expectTypeOf(seat).toEqualTypeOf<null>();
      }
      return state;
    },
    rules(game) {
      const forHelper: Game<{ limit: number }, { run: boolean }> = game;
      expect(forHelper).toBe(game);
      expectTypeOf(game.command$('say')).toExtend<Observable<{ type: 'say'; data: string }>>();
    },
  });
  const loop = createLoop({ clock: manualClock() });
  const match = simulate(game, { loop, settings: '3', profiles: [{ name: 'Al' }] });
  match.send('buy', '2');
  match.send('ready');
  match.sendAs(null, 'grant', { coins: 1 });
  // @ts-expect-error A schema takes its input type.
  match.send('buy', 2);
  // @ts-expect-error The data is needed.
  match.send('say');
  // @ts-expect-error Only the server can send it.
  match.send('grant', { coins: 1 });
  // @ts-expect-error The game has no such command.
  match.send('shout', '');
  // @ts-expect-error The settings are digits.
  simulate(game, { loop, settings: 3 });

  const anyGame: Simulation<{ limit: number }, { run: boolean }> = game;
  const anyMatch: LocalMatch<{ limit: number }, { run: boolean }> = match;
  anyMatch.dispose();
  loop.dispose();
  expect(createRunner(anyGame, { settings: '3' }).state).toEqual({ limit: 3 });
});

it('takes a step and a create that are written elsewhere', () => {
  const commands = { add: Number, reset: () => null };
  const apply = (sum: number, command: Command<typeof commands>): number =>
    command.type === 'add' ? sum + command.data : 0;
  const game = defineSimulation({
    ...basics,
    commands,
    create: (_: number, settings: { start: number }) => settings.start,
    step: (sum: number, _: unknown, context: Context<never, typeof commands>) =>
      context.commands.reduce(apply, sum),
  });
  const runner = createRunner(game, { settings: { start: 4 } });
  runner.step([], { commands: [{ seat: null, type: 'add', data: 3 }] });
  expect(runner.state).toBe(7);
});

it("still widens the state to an annotated step's", () => {
  type State = { winner: number | null };
  const step = ({ winner }: State): State => ({ winner: winner ?? 1 });
  const runner = createRunner(
    defineSimulation({ ...basics, create: () => ({ winner: null }), step }),
  );
  runner.step();
  expectTypeOf(runner.state).toEqualTypeOf<State>();
  expect(runner.state.winner).toBe(1);
});

it('widens the state to the type that entities declares', () => {
  type State = { balls: { id: number }[]; winner: number | null };
  const entities = ({ balls }: State): Entity[] =>
    balls.map(({ id }) => ({ id, pose: { position: { x: 0, y: 0, z: 0 } } }));
  const runner = createRunner(
    defineSimulation({
      ...basics,
      create: () => ({ balls: [], winner: null }),
      step(state) {
        state.winner = state.balls.push({ id: 1 });
        return state;
      },
      entities,
    }),
  );
  runner.step();
  expectTypeOf(runner.state).toEqualTypeOf<State>();
  expect(runner.state).toEqual({ balls: [{ id: 1 }], winner: 1 });
});

it('lets a declared event have an owner and an audience, and no other field', () => {
  const runner = createRunner(
    defineSimulation({
      ...basics,
      events: eventTypes<{ type: 'dealt'; key: number }>(),
      create: () => ({}),
      step(state, _, { emit }) {
        emit({ type: 'dealt', key: 1, owner: 0, audience: [0] });
        // @ts-expect-error The event has no such field.
        emit({ type: 'dealt', key: 2, audiance: [0] });
        return state;
      },
      seatRules: (game, seat) =>
        void expectTypeOf(game.emit).toBeCallableWith({ type: 'dealt', key: 3, audience: [seat] }),
    }),
  );
  expect(runner.step()[0]).toMatchObject({ owner: 0, audience: [0] });
});

it('makes the fields that a view leaves out optional wherever a client runs', () => {
  interface Table {
    phase: 'deal' | 'play';
    deck: number[];
    players: ({ score: number; hand: number[] } | null)[];
  }
  const game = defineSimulation({
    ...basics,
    create: (): Table => ({ phase: 'deal', deck: [1, 2], players: [] }),
    view: ({ phase, deck, players }) => ({
      phase,
      cardsLeft: deck.length,
      players: players.map((player) => player && { score: player.score }),
    }),
    step(state) {
      expectTypeOf(state.deck).toEqualTypeOf<number[] | undefined>();
      expectTypeOf(state.cardsLeft).toEqualTypeOf<number | undefined>();
      expectTypeOf(state.phase).toEqualTypeOf<'deal' | 'play'>();
      for (const player of state.players) {
        if (player) expectTypeOf(player.score).toEqualTypeOf<number>();
        if (player) expectTypeOf(player.hand).toEqualTypeOf<number[] | undefined>();
      }
      state.deck?.pop();
      return state;
    },
    entities: (state) => (expectTypeOf(state.cardsLeft).toEqualTypeOf<number | undefined>(), []),
    rules: (game) => void expectTypeOf<typeof game.state>().toEqualTypeOf<Table>(),
    seatRules: (game) =>
      void expectTypeOf<typeof game.state.deck>().toEqualTypeOf<number[] | undefined>(),
  });
  const runner = createRunner(game);
  runner.step();
  expectTypeOf(runner.state).toEqualTypeOf<Table>();
  expectTypeOf(game.view!(runner.state, 0)).not.toHaveProperty('deck');
  expectTypeOf(() => playReplay(game, parseReplay(game, ''), null!)).returns.toHaveProperty('seek');
  expect(game.view!(runner.state, 0).cardsLeft).toBe(1);
});

it("keeps the state's type for a view that fakes its secret, above or below the step", () => {
  type State = { phase: 'deal' | 'play'; secret: number | null; cards: number[] };
  const create = (): State => ({ phase: 'play', secret: 1, cards: [1] });
  const above = defineSimulation({
    ...basics,
    create,
    view: (state) => ({ ...state, secret: null, cards: [] }),
    step: (state) => (expectTypeOf(state).toEqualTypeOf<State>(), state),
  });
  const below = defineSimulation({
    ...basics,
    create,
    step: (state) => state,
    view: (state) => ({ ...state, secret: null, cards: [] }),
  });
  const annotated = defineSimulation({
    ...basics,
    create,
    step: (state) => (expectTypeOf(state.secret).toEqualTypeOf<number | null | undefined>(), state),
    view: ({ phase }: State): Pick<State, 'phase'> => ({ phase }),
    spectatorView: ({ phase }) => ({ phase }),
  });
  expectTypeOf(createRunner(annotated).state).toEqualTypeOf<State>();
  expectTypeOf(above.view!(create(), 0)).toEqualTypeOf<State>();
  expectTypeOf(below.view!(create(), 0)).toEqualTypeOf<State>();
  expect(above.view!(create(), 0)).toEqual(below.view!(create(), 0));
});
