import { filter, merge, pairwise, tap, throttleTime } from 'tickstream/rules';
import { createRunner, defineSimulation, field, inputLayout, serverOnly } from 'tickstream/sim';
import { marbles } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { frozenShop } from '../fixtures/frozen-shop';

const basics = {
  id: 'lobby',
  version: 1,
  hz: 60,
  seats: 2,
  input: inputLayout({ run: field.held() }),
};
const idle = { run: false };

const lobby = defineSimulation({
  ...basics,
  profile: String,
  commands: { say: String, kick: Number },
  create: () => ({ log: [] as string[] }),
  rules: (game) =>
    game.command$('kick').pipe(
      tap((command) => {
        if (command.seat !== 0) game.refuse(command, 'only the first player can kick');
        else game.state.log.push(`kick ${command.data}, ${game.isAuthority}`);
      }),
    ),
  seatRules: (game, seat) =>
    merge(
      game.command$('say', seat).pipe(
        throttleTime(40, game.scheduler),
        tap(({ data }) => game.state.log.push(`${seat}: ${data}`)),
      ),
      game.seat$(seat).pipe(
        tap(({ profile }) => profile && game.state.log.push(`${profile.data} (${profile.source})`)),
        pairwise(),
        filter(([before, now]) => before.connected !== now.connected),
        tap(([, { connected }]) => game.state.log.push(`${seat} connected: ${connected}`)),
      ),
    ),
});

describe('pipelines', () => {
  it.each([false, true])('get commands, profiles and absences. Loading each tick: %s', (loads) => {
    const runner = createRunner(lobby);
    const step: typeof runner.step = (inputs, options) => {
      if (loads) {
        const saved = runner.save();
        runner.step();
        runner.load(saved);
      }
      return runner.step(inputs, options);
    };
    const say = (seat: number, data: string) => ({ seat, type: 'say', data }) as const;
    step([idle, idle], {
      profiles: [undefined, { data: 'Bo', source: 'client' }],
      commands: [say(1, 'a'), say(1, 'throttled'), say(0, 'b')],
    });
    step([idle, idle], { away: [1], commands: [say(1, 'throttled')] });
    step([idle, idle], { away: [1], profiles: [{ data: 'late', source: 'server' }] });
    step([idle, idle]);
    step([idle, idle], {
      isAuthority: false,
      commands: [
        { seat: 1, type: 'kick', data: 0 },
        { seat: 0, type: 'kick', data: 1 },
        say(1, 'c'),
      ],
    });
    expect(runner.state.log).toEqual([
      '0: b',
      '1: a',
      'Bo (client)',
      '1 connected: false',
      '1 connected: true',
      'kick 1, false',
      '1: c',
    ]);
    const applied = { status: 'applied', tick: 5 };
    const reason = 'only the first player can kick';
    expect(runner.outcomes).toEqual([{ status: 'refused', reason }, applied, applied]);
  });

  it('cannot listen for a command that the game lacks', () => {
    const game = defineSimulation({
      ...basics,
      commands: { say: String },
      create: () => 0,
      rules: ({ command$ }) => command$('shout' as 'say'),
    });
    expect(() => createRunner(game)).toThrow(/game\.command\$: type must be .*"say".*got "shout"/);
  });
});

describe('a runner', () => {
  it('refuses a copy of a command, and options that cannot be', () => {
    const runner = createRunner(
      defineSimulation({
        ...basics,
        commands: { say: String },
        create: () => 0,
        step: (_, __, { commands, refuse }) => (refuse({ ...commands[0]! }, 'no'), 0),
      }),
    );
    const commands = [{ seat: 0, type: 'say', data: '' }] as const;
    expect(() => runner.step([], { commands })).toThrow('seat 0 has a command, but has no input');
    expect(() => runner.step([], { away: [2] })).toThrow('seat must be a whole number from 0 to 1');
    expect(() => runner.step([], { command: [] } as never)).toThrow('"command"');
    expect(() => runner.step([idle], { commands })).toThrow("one of this tick's commands");
  });

  it('gives a game that keeps its seats the checksum that it had without `connected`', () => {
    const keeping = (keep: (seat: { status: string; input: object }) => object) => {
      const create = (): object[] => [];
      const runner = createRunner(
        defineSimulation({ ...basics, create, step: (_, seats) => seats.map(keep) }),
      );
      runner.step([idle]);
      return runner.checksum();
    };
    expect(keeping((seat) => seat)).toBe(keeping(({ status, input }) => ({ status, input })));
  });
});

it.each<[object, string]>([
  [{ commands: { say: 1 } }, 'game.commands.say must be a function or a Standard Schema, got 1'],
  [{ commands: [] }, 'game.commands must be an object with a parser for each type'],
  [{ commands: { '': String } }, "a command's type must be 1 to 64 characters long"],
  [{ settings: { map: 'ice' } }, 'game.settings must be a function or a Standard Schema'],
  [{ profile: serverOnly(String) }, 'game.profile must be a function or a Standard Schema'],
  [{ spectatorView: true }, 'game.spectatorView must be a function'],
  [{ sync: { write: String, read: String } }, 'game.sync needs save and load'],
])('defineSimulation refuses %j', (members, message) => {
  expect(() => defineSimulation({ ...basics, create: () => 0, step: () => 0, ...members })).toThrow(
    message,
  );
});

it.each([false, true])('marbles draw commands. With rollback: %s', (rollback) => {
  marbles(
    `
    seat 0           -b-b-b-
    seat server      ----g--
    output coins     -444600
    output outcomes  -a-raa-
    `,
    ({ simulate, output }) => {
      const { state$, outcome$ } = simulate(frozenShop, {
        settings: { price: 3 },
        commands: { b: { type: 'buy', data: { items: ['hat'] } }, g: { type: 'grant', data: 2 } },
      });
      output('coins', state$, ({ current }) => current.coins[0]!);
      output('outcomes', outcome$, ({ status }) => status[0]!);
    },
    { rollback },
  );
});

describe('command$ with a list of types', () => {
  const table = defineSimulation({
    ...basics,
    commands: { bet: Number, name: String, fold: () => undefined },
    create: () => ({ log: [] as string[] }),
    seatRules: (game, seat) =>
      game.command$(['name', 'bet'], seat).pipe(
        tap((command) => {
          const text = command.type === 'bet' ? command.data.toFixed(1) : command.data.trim();
          game.state.log.push(text);
        }),
      ),
  });

  it("emits one tick's commands in the order of sending", () => {
    const runner = createRunner(table);
    runner.step([idle], {
      commands: [
        { seat: 0, type: 'bet', data: 1 },
        { seat: 0, type: 'name', data: 'Al' },
        { seat: 0, type: 'fold' },
        { seat: 0, type: 'bet', data: 2 },
      ],
    });
    expect(runner.state.log).toEqual(['1.0', 'Al', '2.0']);
  });

  it('refuses a type that the game does not have', () => {
    const game = defineSimulation({
      ...basics,
      commands: { bet: Number },
      create: () => ({}),
      rules: (rules) => rules.command$(['bet', 'bat' as 'bet']),
    });
    expect(() => createRunner(game)).toThrow(/game\.command\$: type .*bat/);
  });
});
