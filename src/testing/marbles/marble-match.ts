import { Emitter } from '../../internal/emitter';
import { requireKnownOptions, requireObject } from '../../internal/validate';
import type { Loop } from '../../loop/core';
import { createRandom } from '../../math/random';
import {
  type CommandOutcome,
  isRefusal,
  requireProfiles,
  requireSettings,
} from '../../sim/commands';
import {
  type GameEvent,
  type GameTypes,
  type GivenCommand,
  requireSimulation,
  type Simulation,
  type ValidatedSimulation,
} from '../../sim/definition';
import { BaseMatch, requireMatchLoop, SnapshotRing } from '../../sim/drivers';
import type { PackedProfile, TickInput } from '../../sim/input';
import { composeTickInput, type SimulationRunner } from '../../sim/runner';
import { malformed, type Row } from './diagram';
import type { Table } from './legend';
import { requireInputTable, SeatScript, ServerScript } from './seat-script';

/** What a marble test's `simulate` needs besides the diagram. */
export interface MarbleMatchOptions<State, Input, Types extends GameTypes = GameTypes> {
  /** What each mark of the `seat` rows stands for. A field that is left out is neutral. */
  inputs?: Table<Partial<Input>>;
  /** The commands that marks of the `seat` rows stand for. The row `seat server` has the server's. */
  commands?: Table<GivenCommand<Types['commands']>>;
  /** The settings for `create`. */
  settings?: Types['givenSettings'];
  /** The players' profiles, by seat. */
  profiles?: readonly (Types['givenProfile'] | undefined)[];
  /** The state at tick 0, or a function that makes it from the result of the game's `create`. */
  state?: State | ((created: State) => State);
  /** The seed for `create` and the random generator; 0 by default. */
  seed?: number;
}

/** What a match needs of the test that it runs in. */
export interface MatchSetting {
  readonly loop: Loop;
  readonly seatRows: readonly Row[];
  readonly rollback: boolean;
  /** The latest column whose time has come. */
  readonly reachedColumn: () => number;
}

const CALL = 'simulate';
const SERVER_ROW = 'server';

/** A driver whose players are the `seat` rows of a diagram. */
export class MarbleMatch<State, Input, Event extends GameEvent> extends BaseMatch<
  State,
  Input,
  Event,
  'playing',
  { readonly tick: number }
> {
  readonly #setting: MatchSetting;
  readonly #runner: SimulationRunner<State, Input, Event>;
  readonly #ring: SnapshotRing<State>;
  /** Undefined for a seat that has no row, and so stays empty. */
  readonly #scripts: readonly (SeatScript | undefined)[];
  readonly #strayRandom = createRandom(0);
  readonly #serverScript: ServerScript | undefined;
  readonly #commands: Table<GivenCommand>;
  readonly #profiles: readonly (PackedProfile | undefined)[];
  readonly #outcomes = new Emitter<CommandOutcome>(this.lifetime);

  readonly outcome$ = this.#outcomes.asObservable();

  constructor(
    simulation: Simulation<State, Input, Event>,
    options: MarbleMatchOptions<State, Input>,
    setting: MatchSetting,
  ) {
    const game = requireSimulation(CALL, simulation);
    requireKnownOptions(CALL, options, [
      'inputs',
      'commands',
      'settings',
      'profiles',
      'state',
      'seed',
    ]);
    const { inputs = {}, commands = {}, state, seed = 0 } = options;
    requireObject(CALL, 'commands', commands);
    super(CALL, startingFrom(game, state), requireMatchLoop(CALL, game, setting), 'playing');
    this.#setting = setting;
    this.#commands = commands;
    this.#profiles = requireProfiles(CALL, game, options.profiles);
    const serverRow = setting.seatRows.find(({ name }) => name === SERVER_ROW);
    this.#serverScript = serverRow && new ServerScript(serverRow, commands);
    this.#scripts = readSeats(
      game as ValidatedSimulation<State, object, Event>,
      setting.seatRows.filter((row) => row !== serverRow),
      inputs,
      commands,
    );
    [this.#runner, this.#ring] = this.start(
      seed,
      (runner) => [runner, new SnapshotRing(runner, 1)],
      true,
      requireSettings(CALL, game, options.settings),
    );
    this.attach('always');
  }

  protected onTick(): void {
    const runner = this.#runner;
    const from = runner.tick;
    const column = this.#setting.reachedColumn();
    const seats = this.#scripts.map((script, seat) => {
      const input = script?.take(column);
      return input && { ...input, profile: this.#profiles[seat] };
    });
    const commandsOf = (
      seat: number | null,
      marks: readonly string[] = [],
    ): (GivenCommand & { seat: number | null })[] =>
      marks.map((mark) => ({ ...this.#commands[mark]!, seat }));
    const [inputs, commands] = composeTickInput(CALL, this.game, seats, {
      commands: [
        ...commandsOf(null, this.#serverScript?.take(column)),
        ...this.#scripts.flatMap((script, seat) => commandsOf(seat, script?.commandMarks)),
      ],
    });
    if (this.#setting.rollback) this.#strayAndReturn(inputs);
    const events = runner.advance(inputs);
    this.#ring.save();
    this.emitConfirmedEvents(runner.tick, events);
    this.emitStates(this.#ring.states(from));
    for (const each of commands)
      this.#outcomes.emit(isRefusal(each) ? each : runner.outcomeOf(each));
  }

  protected collectStats(): { readonly tick: number } {
    return { tick: this.#runner.tick };
  }

  /** Runs the next tick with random input from the same players, and loads the tick before it. */
  #strayAndReturn(inputs: TickInput): void {
    const runner = this.#runner;
    const saved = this.#ring.at(runner.tick);
    const guess = (): Uint8Array =>
      this.game.input.choose(({ codes }) => this.#strayRandom.int(0, codes - 1));
    try {
      runner.advance(inputs.map((input) => input && { ...input, bytes: guess() }));
    } catch {
      // The diagram speaks only of the drawn input. If that fails too, the real step reports it.
    }
    runner.load(saved);
  }
}

/** The same game with another state at tick 0. */
function startingFrom<State, Input, Event extends GameEvent>(
  game: ValidatedSimulation<State, Input, Event>,
  state: MarbleMatchOptions<State, Input>['state'],
): ValidatedSimulation<State, Input, Event> {
  if (state === undefined) return game;
  const create = (seed: number, settings: unknown): State =>
    typeof state === 'function'
      ? (state as (created: State) => State)(game.create(seed, settings))
      : state;
  return Object.create(game, { create: { value: create } }) as typeof game;
}

function readSeats(
  { seats, input: layout }: Pick<ValidatedSimulation<unknown, object>, 'seats' | 'input'>,
  rows: readonly Row[],
  inputs: Table<object>,
  commands: Table<unknown>,
): (SeatScript | undefined)[] {
  requireInputTable(layout, inputs);
  const names = Array.from({ length: seats }, (_, seat) => String(seat));
  const stray = rows.find(({ name }) => !names.includes(name));
  if (stray) malformed(stray.label, undefined, `the game's seats are 0 to ${seats - 1}`);
  return names.map((name) => {
    const row = rows.find((each) => each.name === name);
    return row && new SeatScript(row, layout, inputs, commands);
  });
}
