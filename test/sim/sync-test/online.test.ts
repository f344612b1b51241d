import { createLoop } from 'tickstream';
import { createHeap, createTable } from 'tickstream/columns';
import { filter, map, tap } from 'tickstream/rules';
import {
  createRunner,
  defineSimulation,
  field,
  formatReplay,
  inputLayout,
  parseReplay,
  serverOnly,
  simulate,
  type Simulation,
  SyncError,
  syncTest,
} from 'tickstream/sim';
import { manualClock } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';

const input = inputLayout({ play: field.pressed(), lean: field.held() });
const base = { id: 'cards', version: 1, hz: 60, seats: 2, input };
const ticks = 45;

type Input = typeof input.neutral;
interface State {
  players: { score: number; hand?: number[] }[];
  deck?: number[];
}
type Game = Simulation<State, Input>;

const cards: Game = {
  ...base,
  create: () => ({ players: [0, 1].map(() => ({ score: 0, hand: [1, 2] })), deck: [3, 4] }),
  step: (state) => state,
  view: ({ players }, seat) => ({
    players: players.map((player, each) => (each === seat ? player : { score: player.score })),
  }),
};

function stepping(act: (...args: Parameters<Game['step']>) => unknown, game = cards): Game {
  return { ...game, step: (state, ...rest) => (act(state, ...rest), state) };
}

function faultOf(test: () => unknown): SyncError {
  try {
    test();
  } catch (error) {
    if (error instanceof SyncError) return error;
    throw error;
  }
  throw new Error('the game passed');
}

function text(data: unknown): string {
  if (typeof data !== 'string') throw new TypeError('not text');
  return data.trim();
}

describe("syncTest on a client's view", () => {
  const bothRest = () => input.neutral;
  const readsDeck = stepping((state, _, { tick }) => tick === 20 && state.deck!.reverse());

  it('names a step that throws on a view, with the seat and the way out', () => {
    const error = faultOf(() => syncTest(readsDeck, { ticks, inputs: bothRest }));
    expect(error).toMatchObject({ fault: 'client', tick: 15, cause: expect.any(TypeError) });
    expect(error.message).toMatch(
      /^syncTest: at tick 15, step failed on the view of seat \d \(TypeError: .*reverse.*\)\. A client predicts from its view/,
    );
  });

  it('passes it behind isAuthority, and in a game that never runs on a server', () => {
    const guarded = stepping((state, _, { isAuthority }) => isAuthority && state.deck!.reverse());
    expect(syncTest(guarded, { ticks }).warnings).toEqual([]);
    expect(syncTest(readsDeck, { ticks, online: false }).ticks).toBe(ticks);
    const hooks = {
      save: structuredClone<State>,
      load: (data: unknown) => structuredClone(data as State),
    };
    expect(syncTest({ ...readsDeck, ...hooks }, { ticks }).ticks).toBe(ticks);
  });

  it("gives a client its own input, and of the others' only what revealInput shows", () => {
    const game = stepping(({ players }, seats) =>
      seats.forEach(({ input: { lean } }, seat) => lean && players[seat]!.hand!.reverse()),
    );
    const entities: Game['entities'] = ({ players }) =>
      players.map((_, owner) => ({ id: owner, owner, pose: { position: { x: 0, y: 0, z: 0 } } }));
    const revealInput = ({ lean }: Input) => ({ lean });
    expect(syncTest({ ...game, entities }, { ticks }).warnings).toEqual([]);
    const error = faultOf(() => syncTest({ ...game, entities, revealInput }, { ticks }));
    expect(error.message).toContain('step failed on the view');
  });

  it('finds a NaN that comes of a missing field', () => {
    const game = stepping((state) => (state.players[0]!.score += state.deck?.[0] as number));
    expect(faultOf(() => syncTest(game, { ticks })).message).toMatch(/players\[0\]\.score.*NaN/);
  });

  it('reaches every seat of a large game', () => {
    const game: Simulation<{ has?: number[] }, Input> = {
      ...base,
      seats: 16,
      create: () => ({ has: [] }),
      view: (state, seat) => (seat === 13 ? {} : state),
      step: (state) => (state.has!.reverse(), state),
    };
    const { message } = faultOf(() => syncTest(game, { ticks: 60, inputs: bothRest }));
    expect(message).toContain('the view of seat 13');
  });

  it("runs a seat's own rules on its view, and not the match's", () => {
    const shuffle: Game['rules'] = (game) => game.tick$.pipe(tap(() => game.state.deck!.reverse()));
    expect(syncTest({ ...cards, rules: shuffle }, { ticks }).ticks).toBe(ticks);
    const seatRules: Game['seatRules'] = (game, seat) =>
      game.input$(seat).pipe(
        filter(({ play }) => play),
        tap(() => game.state.deck!.reverse()),
      );
    const error = faultOf(() => syncTest({ ...cards, seatRules }, { ticks }));
    expect(error.message).toContain('seatRules failed on the view of seat');
  });

  it('names entities that need what the view leaves out, and a view that cannot be sent', () => {
    const entities = ({ deck }: State) => deck!.slice(0, 0) as never[];
    expect(faultOf(() => syncTest({ ...cards, entities }, { ticks })).message).toContain(
      'entities failed on the view of seat',
    );
    const view = (state: State) => ({ ...state, seen: new Set() });
    expect(faultOf(() => syncTest({ ...cards, view }, { ticks })).message).toMatch(
      /sending failed on the view of seat \d .*state\.seen/,
    );
  });

  it('asks for no view of an empty seat', () => {
    const view = (state: State, seat: number) => (expect(seat).toBe(0), state);
    const inputs = (_: number, seat: number) => (seat ? undefined : input.neutral);
    expect(syncTest({ ...cards, view }, { ticks, inputs }).ticks).toBe(ticks);
  });

  it("makes a spectator's view for every seat and for none, and checks it", () => {
    const followed = new Set<number | undefined>();
    const spectatorView: Game['spectatorView'] = (state, seat) => (followed.add(seat), state);
    syncTest({ ...cards, spectatorView }, { ticks });
    expect(followed).toEqual(new Set([0, 1, undefined]));

    const hide = (state: State) => (delete state.deck, state);
    const change = faultOf(() => syncTest({ ...cards, spectatorView: hide }, { ticks }));
    expect(change).toMatchObject({ fault: 'mutation', path: 'state.deck' });
    expect(change.message).toContain('spectatorView changed');
    const odd = (state: State, seat?: number) => ({ ...state, deck: [seat! + 1] });
    expect(faultOf(() => syncTest({ ...cards, spectatorView: odd }, { ticks })).message).toContain(
      'a spectator who follows nobody',
    );
  });

  it('steps a world that sync hooks send', () => {
    const world: Game = {
      ...readsDeck,
      view: undefined as never,
      save: (state) => structuredClone(state),
      load: (data) => structuredClone(data as State),
    };
    const read = (sent: unknown) => sent as State;
    expect(syncTest({ ...world, sync: { write: (state) => state, read } }, { ticks }).ticks).toBe(
      ticks,
    );
    const sync = { write: ({ players }: State) => ({ players }), read };
    expect(faultOf(() => syncTest({ ...world, sync }, { ticks })).message).toContain(
      'step failed in the prediction of seat',
    );
  });

  it('needs no room for a second copy of the tables, and calls methods on the game', () => {
    const heap = createHeap({ megabytes: 1 });
    const createRows = () => createTable(heap, { capacity: 30_000, columns: { x: 'f64' } });
    class Flock implements Simulation<{ rows: ReturnType<typeof createRows> }, Input> {
      id = 'flock';
      version = 1;
      hz = 60;
      seats = 1;
      input = input;
      #createRows = createRows;
      create() {
        return { rows: this.#createRows() };
      }
      step = <T>(state: T) => state;
      view = <T>(state: T) => state;
    }
    expect(syncTest(new Flock(), { ticks: 2, rollbackTicks: 1 }).ticks).toBe(2);
    const first = createRows();
    expect(createRows).toThrow();
    first.dispose();
  });
});

describe('syncTest on isAuthority', () => {
  const open = { ...cards, view: undefined as never };

  it('lets the state, the generator and the events depend on it', () => {
    const game = stepping((state, _, { isAuthority, random, emit, tick }) => {
      if (!isAuthority) return;
      state.players[0]!.score += random.int(1, 6);
      emit({ type: 'dealt', key: tick });
    }, open);
    const report = syncTest(game, { ticks });
    expect(report).toEqual(syncTest(game, { ticks, online: false }));
    expect(report.warnings).toEqual([]);
  });

  it('finds rules that count on what only the authority did', () => {
    const game = stepping((state, _, { isAuthority }) => {
      if (isAuthority) state.deck!.push(5);
      if (state.deck!.pop() === undefined) throw new Error('no card');
    }, open);
    const { fault, message } = faultOf(() => syncTest(game, { ticks }));
    expect(fault).toBe('client');
    expect(message).toMatch(
      /step failed in the prediction of seat .*no card.*passes if isAuthority is true/,
    );
  });

  it('does not blame a game without a view for inputs that its script avoids', () => {
    const game = stepping((_, [a, b]) => expect(a!.input).toEqual(b!.input), open);
    expect(syncTest(game, { ticks, inputs: () => ({ play: false, lean: true }) }).ticks).toBe(
      ticks,
    );
  });
});

describe('syncTest on what enters the rules', () => {
  const defineChat = (hear: (what: string) => unknown = () => {}) =>
    defineSimulation({
      ...base,
      settings: (data: unknown) => text(data ?? 'plains'),
      profile: text,
      commands: { say: text, shout: text, warn: serverOnly(text) },
      create: (_, map) => ({ map, last: '' }),
      step(state, seats, { commands }) {
        const note = (what: string) => hear((state.last = what));
        for (const { profile, status, connected } of seats) {
          if (status === 'joined') note(`${state.map}: ${profile?.source} ${profile?.data}`);
          if (status === 'present' && !connected) note('away');
        }
        for (const { seat, type, data } of commands) note(`${seat} ${type} ${data}`);
        return state;
      },
    });
  const commands = { say: [' hi ', 'gg'], shout: ['go'], warn: ['late'] };

  it('tries each example through its parser, from each seat or from the server', () => {
    const heard = new Set<string>();
    const { warnings } = syncTest(
      defineChat((what) => heard.add(what)),
      {
        ticks: 300,
        rollbackTicks: 1,
        settings: ' caves',
        profiles: () => 'Ann ',
        commands: { ...commands, shout: (random, seat) => `${seat}/${random.int(0, 0)}` },
      },
    );
    expect(warnings).toEqual([]);
    expect([...heard].sort()).toEqual([
      '0 say gg',
      '0 say hi',
      '0 shout 0/0',
      '1 say gg',
      '1 say hi',
      '1 shout 1/0',
      'away',
      'caves: client Ann',
      'caves: server Ann',
      'null warn late',
    ]);
  });

  it.each(['gg', 'late', 'Bo', 'away'])('finds a fault that only "%s" reaches', (word) => {
    let count = 0;
    const game = defineChat();
    const step: typeof game.step = (state, ...rest) => {
      const next = game.step({ ...state, last: '' }, ...rest);
      return next.last.endsWith(word) ? { ...next, last: `${count++}` } : next;
    };
    const options = { ticks: 300, rollbackTicks: 1, commands, profiles: ['Ann', 'Bo'] };
    expect(faultOf(() => syncTest({ ...game, step }, options))).toMatchObject({ fault: 'outside' });
  });

  it("predicts a seat's own commands on its view", () => {
    const game = stepping((state, _, context) => context.commands.length && state.deck!.reverse());
    const drawing = { ...game, commands: { draw: () => undefined } };
    expect(faultOf(() => syncTest(drawing, { ticks, commands: { draw: [undefined] } })).fault).toBe(
      'client',
    );
  });

  it('says what was declared and never tried', () => {
    const { warnings } = syncTest(defineChat(), { ticks, commands: { shout: ['go'] } });
    expect(warnings.map(({ name, message }) => [name, message.split('. ')[0]])).toEqual([
      ['commands', 'These commands were never tried: say, warn'],
      ['profiles', 'No player joined with a profile'],
    ]);
  });

  it('gives a client the settings that a server would', () => {
    const game = defineSimulation({
      ...base,
      settings: (data: unknown) => data as { words?: string[] },
      create: (_, { words }) => ({ count: words!.length }),
      step: (state) => state,
    });
    const options = { ticks: 5, settings: { words: ['a'] } };
    expect(syncTest({ ...game, view: (state) => state }, options).ticks).toBe(5);
    expect(faultOf(() => syncTest({ ...game, settingsView: () => ({}) }, options)).message).toMatch(
      /create failed on a client .* Have settingsView return/,
    );
  });

  it('takes the settings, profiles and commands of a replay', () => {
    const clock = manualClock();
    const loop = createLoop({ clock, hz: 60 });
    const heard = new Set<string>();
    const game = defineChat((what) => heard.add(what));
    const match = simulate(game, { loop, record: true, settings: 'caves', profiles: ['Ann'] });
    loop.tick$
      .pipe(
        map(() => input.neutral),
        match.run,
      )
      .subscribe();
    loop.start();
    clock.advance(50);
    match.send('say', 'hi');
    clock.advance(50);
    const inputs = parseReplay(game, formatReplay(match.replay()));
    const played = new Set(heard);
    heard.clear();

    const { warnings } = syncTest(game, { inputs });
    expect([heard, played.size]).toEqual([played, 2]);
    expect(warnings).toMatchObject([{ message: expect.stringContaining('tried: shout, warn.') }]);
    expect(() => syncTest(game, { inputs, commands })).toThrow('a replay brings its own');
  });

  it.each([
    [{ commands: { sya: [''] } }, 'commands: unknown option "sya"'],
    [{ commands: { say: ['', 7] } }, 'commands.say[1]: the command was refused: not text'],
    [{ commands: { say: 'hi' } }, 'commands.say must be a function, or an array of one or more'],
    [{ commands: [] }, 'commands must be an object of examples by type, got an array'],
    [{ profiles: () => 7 }, 'profiles: the profile was refused: not text'],
    [{ profiles: [] }, 'profiles must be a function, or an array of one or more examples'],
    [{ settings: 7 }, 'the settings were refused: not text'],
  ])('refuses %o', (options, message) => {
    expect(() => syncTest(defineChat(), options as never)).toThrow(`syncTest: ${message}`);
  });
});

describe('syncTest plays the game that the drivers play', () => {
  it.each([{ settings: () => 1 }, { profile: String }])(
    'with the seats that %o gives',
    (parser) => {
      const game = defineSimulation({
        ...base,
        ...parser,
        create: () => ({ seats: [] as unknown[] }),
        step: (_, seats) => ({ seats: [...seats] }),
      });
      const runner = createRunner(game);
      runner.step([input.neutral, input.neutral]);
      const { checksum } = syncTest(game, { ticks: 1, inputs: () => input.neutral });
      expect(checksum).toBe(runner.checksum());
    },
  );

  it.each([
    [() => true, "what revealInput returns must be an object of the input's fields"],
    [() => ({ leen: true }), "each key that revealInput returns must be one of the input's fields"],
  ])('and refuses a revealInput that a server would', (reveal, message) => {
    const game = { ...cards, view: undefined, revealInput: reveal } as unknown as Game;
    expect(() => syncTest(game, { ticks })).toThrow(message);
  });

  it.each(['parent', 'predicted'])("and finds an entity's %s that no snapshot holds", (name) => {
    let calls = 0;
    const pose = { position: { x: 0, y: 0, z: 0 } };
    const hidden = () => (name === 'parent' ? calls++ : calls++ % 7 === 0);
    const game: Game = { ...cards, entities: () => [{ id: 'ball', pose, [name]: hidden() }] };
    expect(faultOf(() => syncTest(game, { ticks })).message).toContain(name);
  });
});
