import { createHeap, createTable } from 'tickstream/columns';
import { type Context, createRunner, defineSimulation, field, inputLayout } from 'tickstream/sim';
import { type InputOf, type Seat, type Simulation, SyncError, syncTest } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { Recorder } from '../../../src/sim/replay/recorder';
import { SimulationRunner } from '../../../src/sim/runner';
import { requireSimulation } from '../../../src/sim/definition';

const input = inputLayout({ move: field.axis(), jump: field.pressed(), gear: field.int(-2, 2) });
type Input = InputOf<typeof input>;
type State = { players: { x: number }[]; extra: unknown };
type Game = Simulation<State, Input>;

const race: Game = defineSimulation({
  id: 'race',
  version: 1,
  hz: 60,
  seats: 3,
  input,
  create: (seed): State => ({ players: [{ x: 0 }, { x: 1 }, { x: seed }], extra: 0 }),
  step(state, seats, { tick, random, emit }) {
    seats.forEach(({ input: { move, jump } }, seat) => {
      state.players[seat]!.x += move + (jump ? random.int(1, 3) : 0);
      if (jump) emit({ type: 'jump', key: `${seat}@${tick}` });
    });
    return state;
  },
});
const hooks = {
  save: (state: State) => structuredClone(state),
  load: (saved: unknown) => structuredClone(saved as State),
};

/** The race, which also does something in every tick. */
function also(act: (state: State, context: Context, seats: readonly Seat<Input>[]) => unknown) {
  const step: Game['step'] = (state, seats, context) => {
    act(state, context, seats);
    return race.step(state, seats, context);
  };
  return { ...race, step };
}

/** The same, from one tick on. */
function from(first: number, act: Parameters<typeof also>[0]) {
  return also((state, context, seats) => context.tick >= first && act(state, context, seats));
}

function faultOf<S>(game: Simulation<S, Input>, options = {}) {
  try {
    syncTest(game, { ticks: 40, ...options });
  } catch (error) {
    if (error instanceof SyncError) return error;
    throw error;
  }
  throw new Error('the game passed');
}

function flock(act: (vx: Float32Array, tick: number) => unknown) {
  const create = () => {
    const birds = createTable(createHeap({ megabytes: 1 }), {
      capacity: 32,
      columns: { vx: 'f32' },
    });
    for (let i = 0; i < 20; i++) birds.add({ vx: i });
    return { birds };
  };
  return defineSimulation({
    id: 'flock',
    version: 1,
    hz: 60,
    seats: 1,
    input,
    create,
    step(state, _, { tick, random }) {
      const { birds } = state;
      birds.remove(birds.idAt(19));
      birds.add({ vx: random.float() });
      act(birds.columns.vx, tick);
      return state;
    },
  });
}

describe('syncTest on a sound game', () => {
  it("plays 600 ticks, and gives a runner's checksum", () => {
    const inputs = (tick: number, seat: number) =>
      seat === 1 ? undefined : { move: 1, jump: tick % 7 === seat, gear: 0 };
    const runner = createRunner(race, { seed: 5 });
    while (runner.tick < 600) runner.step([0, 1, 2].map((seat) => inputs(runner.tick + 1, seat)));
    const report = { ticks: 600, checksum: runner.checksum(), warnings: [] };
    expect(syncTest(race, { seed: 5, inputs, rollbackTicks: 2 })).toEqual(report);
  });

  it('runs each tick again, as deep as it is told, between plays at rest and straight through', () => {
    const ticks: number[] = [];
    syncTest(
      also((_, { tick }) => ticks.push(tick)),
      { ticks: 3, rollbackTicks: 2, online: false },
    );
    const play = [1, 2, 3];
    expect(ticks).toEqual([play, [1, 1, 2, 1, 2, 3, 2, 3], play, play, play, play].flat());
  });

  it('passes hooks, tables, and a rollback deeper than its usual history', () => {
    const { checksum } = syncTest(race, { ticks: 40 });
    expect(syncTest({ ...race, ...hooks }, { ticks: 40 }).checksum).toBe(checksum);
    expect(
      syncTest(
        flock((vx) => (vx[25] = NaN)),
        { ticks: 40 },
      ).warnings,
    ).toEqual([]);
    expect(syncTest(race, { ticks: 125, rollbackTicks: 124 }).ticks).toBe(125);
  });

  it("lets what a game's own checksum leaves out differ", () => {
    let runs = 0;
    const game = { ...also((state) => (state.extra = runs++)), ...hooks };
    const checksum = (saved: unknown) => Math.round((saved as State).players[0]!.x * 1000);
    expect(syncTest({ ...game, checksum }, { ticks: 20 }).ticks).toBe(20);
    expect(faultOf(game).path).toBe('state.extra');
  });

  it('has seeded players who hold inputs, press once, reach the edges, leave and join', () => {
    const seen: Seat<Input>[] = [];
    let runs = 0;
    const game = also((_, { tick }, seats) => {
      // The plays at rest come first and last.
      if (++runs > 600) seen[tick - 1] ??= seats[2]!;
    });
    const { checksum } = syncTest(game, { rollbackTicks: 1 });
    const moves = seen.map(({ input: { move } }) => move);
    const changes = moves.filter((move, i) => move !== moves[i - 1]).length;

    expect(new Set(seen.map(({ status }) => status)).size).toBe(4);
    expect(new Set(seen.map(({ input: { gear } }) => gear)).size).toBe(5);
    expect(moves).toEqual(expect.arrayContaining([-1, 0, 1]));
    expect(changes).toBeGreaterThan(50);
    expect(changes).toBeLessThan(150);
    expect(seen.filter(({ input: { jump } }) => jump).length).toBeLessThan(changes);
    expect(syncTest(race, { rollbackTicks: 1 }).checksum).toBe(checksum);
  });
});

describe('syncTest with a replay', () => {
  /** Seat 0 shoots, five ticks behind, at where a target that moves by 10 a tick was then. */
  const range: Game = {
    ...race,
    step(state, _, { tick, raycast }) {
      const origin = { x: (tick - 6) * 10, y: 0, z: -5 };
      if (raycast({ origin, direction: { x: 0, y: 0, z: 1 }, seat: 0 })) state.players[1]!.x++;
      state.players[0]!.x += 10;
      return state;
    },
    entities: ({ players }) => [
      { id: 1, pose: { position: { x: players[0]!.x, y: 0, z: 0 } }, shape: { radius: 1 } },
    ],
  };
  const game = requireSimulation('test', range);
  const runner = new SimulationRunner('test', game, 9);
  runner.keepsPastHitboxes = true;
  const recorder = new Recorder(game, 9, runner.checksum());
  const checksums = [0];
  for (let tick = 1; tick <= 70; tick++) {
    const lag = { from: Math.max(tick - 7, 0), to: Math.max(tick - 5, 0), alpha: 0.5 };
    const inputs = [{ bytes: game.input.packedNeutral, lag }, undefined, undefined];
    runner.advance(inputs);
    recorder.add(inputs, () => runner.checksum());
    checksums.push(runner.checksum());
  }
  const replay = recorder.replay();

  it('uses its seed, inputs and lags, and keeps the hitboxes through each rollback', () => {
    expect(runner.state.players[1]!.x).toBeGreaterThan(60);
    const report = { ticks: 70, checksum: checksums[70], warnings: [] };
    expect(syncTest(range, { inputs: replay })).toEqual(report);
    expect(syncTest(range, { inputs: replay, ticks: 30 }).checksum).toBe(checksums[30]);
  });

  it('refuses one that does not fit', () => {
    expect(() => syncTest(range, { inputs: replay, ticks: 71 })).toThrow("the replay's 70, got 71");
    expect(() => syncTest(range, { inputs: replay, seed: 1 })).toThrow("the replay's 9, got 1");
    expect(() => syncTest({ ...range, id: 'other' }, { inputs: replay })).toThrow(/other/);
  });
});

describe('syncTest on chance and clocks', () => {
  const sources = [
    ['Math.random', 'random', () => Math.random()],
    ['Math.random', 'random', () => Number(Math.random() < 1e-6)],
    ['Math.random', 'random', () => Number(Math.random() > 1 - 1e-6)],
    ['Date.now', 'clock', () => Date.now() % 2],
    ['Date.now', 'clock', () => Math.floor(Date.now() / 86_400_000)],
    ['new Date()', 'clock', () => new Date().getUTCFullYear()],
    [
      'Date()',
      'clock',
      () =>
        Date()
          .slice(0, 15)
          .split('')
          .reduce((n, c) => n * 3 + c.charCodeAt(0), 0),
    ],
    ['performance.now', 'clock', () => Math.floor(performance.now() / 60_000)],
    ['performance.now', 'clock', () => Number(-performance.now() + performance.now() > 16)],
  ] as const;

  it.each(sources)('names %s and the field, in step and in create (%#)', (name, fault, read) => {
    const error = faultOf(from(12, (state) => (state.players[2]!.x += read())));
    expect(error).toMatchObject({ fault, tick: 12, path: 'state.players[2].x' });
    expect(error.message).toContain(`because the game calls ${name}.`);
    expect((error.cause as Error).stack).toContain('sync-test.test.ts');

    const create = () => ({ ...race.create(0), extra: read() });
    expect(faultOf({ ...race, create })).toMatchObject({ fault, tick: 0, path: 'state.extra' });
  });

  it('says what differed and the way out', () => {
    const error = faultOf(from(3, (state) => (state.extra = Math.random() < 0.5)));
    expect(String(error)).toBe(
      'SyncError: syncTest: at tick 3, state.extra is true in one run and false in another, ' +
        'because the game calls Math.random. Use context.random in step, and createRandom(seed) in create',
    );
  });

  it('finds them in a column, the generator, an event and an entity', () => {
    const birds = flock((vx, tick) => tick === 9 && (vx[17] = Math.random()));
    expect(faultOf(birds)).toMatchObject({ tick: 9, path: 'state.birds.columns.vx[17]' });
    const idle = { inputs: () => undefined };
    const draw = from(4, (_, { random }) => Math.random() < 0.5 && random.float());
    expect(faultOf(draw, idle)).toMatchObject({ tick: 4, path: 'random' });
    const stamp = from(4, (_, { emit }) => emit({ type: 'hit', key: Date.now() }));
    expect(faultOf(stamp)).toMatchObject({ fault: 'clock', tick: 4, path: 'events[0].key' });
    const entities = () => [{ id: 0, pose: { position: { x: 0, y: Math.random(), z: 0 } } }];
    expect(faultOf({ ...race, entities }).path).toBe('entities[0].pose.position.y');
  });

  it('fails on Math.random that changes nothing, but only warns of such a clock', () => {
    const fault = { fault: 'random', tick: 7, path: undefined };
    expect(faultOf(from(7, () => Math.random()))).toMatchObject(fault);
    const { warnings } = syncTest(
      from(7, () => performance.now()),
      { ticks: 20 },
    );
    expect(warnings).toMatchObject([{ name: 'performance.now', tick: 7 }]);
  });

  it('blames only the function that matters', () => {
    const timed = also((state) => (performance.now(), (state.extra = Date.now())));
    expect(faultOf(timed).message).toContain('calls Date.now.');
    let count = 0;
    const counted = also((state) => (performance.now(), (state.extra = count++)));
    expect(faultOf(counted).fault).toBe('outside');
  });

  it('lets a loop that waits on either end', () => {
    const retry = also((state) => {
      do state.extra = Math.random();
      while (Math.abs((state.extra as number) - 0.5) > 0.1);
    });
    expect(faultOf(retry).fault).toBe('random');
    const budget = also((state) => {
      for (const end = Date.now() + 4; Date.now() < end;) state.players[0]!.x++;
    });
    expect(faultOf(budget).fault).toBe('clock');
  });

  it('leaves a date with arguments alone', () => {
    const game = also((state) => (state.extra = new Date(5) instanceof Date && +new Date(5)));
    const same = also((state) => (state.extra = 5));
    expect(syncTest(game, { ticks: 5 })).toEqual(syncTest(same, { ticks: 5 }));
  });

  it('puts the globals back, however it ends', () => {
    const globals = () =>
      [Math, Date, performance].map((owner) => [owner, Object.getOwnPropertyDescriptors(owner)]);
    const before = globals();
    const RealDate = Date;
    syncTest(race, { ticks: 2 });
    faultOf(also((state) => (state.extra = Date.now())));
    expect(() => syncTest(also(() => JSON.parse('{')))).toThrow(SyntaxError);
    expect(globals()).toEqual(before);
    expect(Date).toBe(RealDate);
  });
});

describe('syncTest on data', () => {
  it.each([
    ['nan', 'state.extra', NaN],
    ['nan', 'state.extra[0]["a b"]', [{ 'a b': NaN }]],
    ['nan', 'state.extra[1]', Float64Array.of(1, NaN)],
    ['data', 'state.extra.seen', { seen: new Set() }],
  ])('finds %s at %s', (fault, path, extra) => {
    const game = from(6, (state) => (state.extra = extra));
    expect(faultOf(game)).toMatchObject({ fault, tick: 6, path });
    expect(faultOf({ ...game, ...hooks })).toMatchObject({ fault, tick: 6, path });
    const create = () => ({ ...race.create(0), extra });
    expect(faultOf({ ...race, create })).toMatchObject({ fault, tick: 0, path });
  });

  it('finds NaN in a column, and a cycle', () => {
    const birds = flock((vx, tick) => tick === 9 && (vx[17] = NaN));
    const path = 'state.birds.columns.vx[17]';
    expect(faultOf(birds)).toMatchObject({ fault: 'nan', tick: 9, path });
    expect(faultOf(also((state) => (state.extra = state))).message).toContain('makes a cycle');
  });

  it('finds an event that is not plain data', () => {
    const event = { type: 'hit', key: 1, play: () => {} };
    expect(faultOf(from(2, (_, { emit }) => emit(event)))).toMatchObject({
      fault: 'data',
      path: 'events[0].play',
      message: expect.stringContaining('at tick 2, events[0].play is a function, which is not'),
    });
  });
});

describe('syncTest on state outside the snapshot', () => {
  it('finds a counter in a closure, in step and in create', () => {
    let next = 0;
    const outside = { fault: 'outside', path: 'state.extra' };
    const game = from(15, (state) => (state.extra = next++));
    expect(faultOf(game)).toMatchObject({ ...outside, tick: 15 });
    const create = () => ({ ...race.create(0), extra: next++ });
    expect(faultOf({ ...race, create })).toMatchObject({ ...outside, tick: 0 });
  });

  it('finds an event that is emitted only once', () => {
    let told = false;
    const game = from(5, (_, { emit }) => {
      if (!told) emit({ type: 'won', key: 0 });
      told = true;
    });
    const error = faultOf(game, { inputs: () => undefined });
    expect(error).toMatchObject({ fault: 'outside', tick: 5, path: 'events[0]' });
  });

  it('finds rules that throw only when a tick is run again', () => {
    const done = new Set<number>();
    const game = from(5, (_, { tick }) => {
      if (done.has(tick)) throw new Error('twice');
      done.add(tick);
    });
    expect(faultOf(game)).toMatchObject({ fault: 'outside', tick: 5, cause: new Error('twice') });
  });

  it('passes on an error that an input causes', () => {
    const game = also((_, __, [player]) => player!.input.jump && JSON.parse('{'));
    expect(() =>
      syncTest(game, { ticks: 10, inputs: () => ({ move: 0, jump: true, gear: 0 }) }),
    ).toThrow(SyntaxError);
  });

  it.each([
    ['that create resets', true],
    ['that stays set', false],
  ])('finds a flag %s, which only an abandoned future would show', (_name, resets) => {
    let jumped = false;
    const game = also((state, { tick }, [player]) => {
      jumped ||= player!.input.jump;
      if (tick % 61 === 0 && jumped) state.extra = tick;
    });
    const create = () => (resets && (jumped = false), race.create(0));
    const inputs = (tick: number) => ({ move: 0, jump: tick === 2, gear: 0 });
    const error = faultOf({ ...game, create }, { ticks: 130, rollbackTicks: 1, inputs });
    expect(error).toMatchObject({ fault: 'outside', tick: 61, path: 'state.extra' });
    expect(error.message).toContain('(at tick 62, state.extra is 0 in one run and 61 in another)');
  });

  it('finds a flag that is set long after the input that reads it', () => {
    let open = false;
    const game = also((state, { tick }, [player]) => {
      if (player!.input.jump) state.extra = open;
      open ||= tick === 30;
    });
    const create = () => ((open = false), race.create(0));
    const inputs = (tick: number) => ({ move: 0, jump: tick === 2, gear: 0 });
    const fault = { fault: 'outside', tick: 2, path: 'state.extra' };
    expect(faultOf({ ...game, create }, { inputs })).toMatchObject(fault);
  });

  it.each([20, 31])('finds a value that is kept in dead row %i', (row) => {
    const birds = flock((vx, tick) => {
      if (tick === 3) vx[row] = 7;
      if (tick === 30) vx[0] = vx[row]!;
    });
    const error = faultOf(birds);
    expect(error).toMatchObject({ fault: 'outside', tick: 30, path: 'state.birds.columns.vx[0]' });
    expect(error.message).toContain("read no row at or past a table's count");
  });

  it('finds what save omits, even if it matters only long after', () => {
    const game = also((state, { tick }) => {
      if (tick === 3) state.extra = 100;
      if (tick === 30) state.players[1]!.x += state.extra as number;
    });
    const save = (state: State) => structuredClone({ ...state, extra: 0 });
    const error = faultOf({ ...game, ...hooks, save });
    expect(error).toMatchObject({ fault: 'outside', tick: 30, path: 'state.players[1].x' });
    expect(error.message).toContain('have save and load cover all of it');
  });
});

describe('syncTest on mutation', () => {
  it.each([6, 38, 120])('finds an old state that is changed in tick %i', (later) => {
    let old: State;
    const game = also((state, { tick }) => {
      if (tick === 5) old = state;
      if (tick === later) old.extra = 'late';
    });
    const error = faultOf(game, { ticks: 140, rollbackTicks: 2 });
    expect(error).toMatchObject({ fault: 'mutation', tick: 5, path: 'state.extra' });
    expect(error.message).toContain('changed from 0 to "late". Keep no reference');
  });

  it.each(['save', 'load'] as const)('finds a %s that shares the state', (hook) => {
    const game = from(20, (state) => (state.players[1]!.x += 1));
    const shallow = (state: unknown) => ({ ...(state as State) });
    const error = faultOf({ ...game, ...hooks, [hook]: shallow }, { inputs: () => undefined });
    expect(error).toMatchObject({ fault: 'mutation', path: 'state.players[1].x' });
    expect(error.message).toContain(`Have ${hook} `);
  });

  it.each([{}, hooks])('finds a view or entities that changes the state (%#)', (kind) => {
    const game = { ...from(8, (state) => (state.extra = 'secret')), ...kind };
    const hide = (state: State) => Object.assign(state, { extra: 0 });
    const fault = { fault: 'mutation', tick: 8, path: 'state.extra' };
    const view = (state: State, seat: number) => (seat === 2 ? hide(state) : state);
    expect(faultOf({ ...game, view })).toMatchObject(fault);
    const error = faultOf({ ...game, entities: (state) => (hide(state), []) });
    expect(error).toMatchObject(fault);
    expect(error.message).toContain('entities changed state.extra from "secret" to 0');
  });

  it('finds entities and events whose objects are used again', () => {
    const position = { x: 0, y: 0, z: 0 };
    const entities = ({ players }: State) => {
      position.x = players[0]!.x;
      return [{ id: 0, pose: { position } }];
    };
    const path = 'entities[0].pose.position.x';
    expect(faultOf({ ...race, entities })).toMatchObject({ fault: 'mutation', path });
    const event = { type: 'beat', key: 0 };
    const beats = also((_, { tick, emit }) => emit(Object.assign(event, { key: tick })));
    expect(faultOf(beats)).toMatchObject({ fault: 'mutation', tick: 1, path: 'events[0].key' });
  });
});

describe('syncTest on functions that differ between engines', () => {
  it('warns once of each, in create, step and entities but not in view', () => {
    const game: Game = {
      ...from(4, (state) => (state.extra = Math.sin(1) + Math.sqrt(2))),
      create: () => ({ ...race.create(0), extra: Math.pow(2, 0.5) }),
      entities: ({ extra }) => (extra !== Math.SQRT2 && Math.hypot(1, 2), []),
      view: (state) => ({ ...state, extra: Math.cos(1) }),
    };
    const { warnings } = syncTest(game, { ticks: 10 });
    expect(warnings.map(({ message }) => message.split('. ')[0])).toEqual([
      'create calls Math.pow, first at tick 0',
      'step calls Math.sin, first at tick 4',
      'entities calls Math.hypot, first at tick 4',
    ]);
  });

  it('gives the earliest tick, though the play at rest calls it later', () => {
    const game = also((_, { tick }, [player]) => (player!.input.jump || tick > 8) && Math.sin(1));
    const inputs = (tick: number) => ({ move: 0, jump: tick === 2, gear: 0 });
    expect(syncTest(game, { ticks: 10, inputs }).warnings).toMatchObject([{ tick: 2 }]);
  });

  it('knows every function of Math, and changes no result', () => {
    const exact = 'abs ceil clz32 f16round floor fround imul max min round sign sqrt trunc';
    const math = Math as unknown as Record<string, (a: number, b: number) => number>;
    const names = Object.getOwnPropertyNames(Math).filter(
      (name) => typeof math[name] === 'function' && !['random', 'sumPrecise'].includes(name),
    );
    const callAll = () => names.map((name) => math[name]!(0.3, 2));
    let results;
    const { warnings } = syncTest(
      also(() => (results = callAll())),
      { ticks: 1 },
    );
    const inexact = names.filter((name) => !exact.split(' ').includes(name));
    expect(warnings.map(({ name }) => name)).toEqual(inexact.map((name) => `Math.${name}`));
    expect(results).toEqual(callAll());
  });
});

describe('syncTest on bad options', () => {
  it.each([
    [{ ticks: 0 }, 'ticks must be a whole number from 1 up, got 0'],
    [{ rollbackTicks: 0 }, 'rollbackTicks must be a whole number from 1 up, got 0'],
    [{ seed: -1 }, 'seed must be a whole number from 0 up, got -1'],
    [{ inputs: [] }, 'inputs must be a function or a replay, got an array'],
    [{ inputs: () => ({}) }, 'inputs(1, 0): input.move must be a finite number, got undefined'],
    [{ tick: 5 }, 'unknown option "tick"; it takes ticks, seed, rollbackTicks, inputs'],
    [null, 'options must be an object, got null'],
  ])('refuses %o', (options, message) => {
    expect(() => syncTest(race, options as never)).toThrow(`syncTest: ${message}`);
  });
});
