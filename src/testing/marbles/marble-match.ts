import { requireKnownOptions } from '../../internal/validate';
import type { Loop } from '../../loop/core';
import { createRandom } from '../../math/random';
import {
  type GameEvent,
  requireSimulation,
  type Simulation,
  type ValidatedSimulation,
} from '../../sim/definition';
import { BaseMatch, requireMatchLoop, SnapshotRing } from '../../sim/drivers';
import type { TickInput } from '../../sim/input';
import type { SimulationRunner } from '../../sim/runner';
import { malformed, type Row } from './diagram';
import type { Table } from './legend';
import { requireInputTable, SeatScript } from './seat-script';

/** What a marble test's `simulate` needs besides the diagram. */
export interface MarbleMatchOptions<State, Input> {
  /** What each mark of the `seat` rows stands for. A field that is left out is neutral. */
  inputs?: Table<Partial<Input>>;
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

  constructor(
    simulation: Simulation<State, Input, Event>,
    options: MarbleMatchOptions<State, Input>,
    setting: MatchSetting,
  ) {
    const game = requireSimulation(CALL, simulation);
    requireKnownOptions(CALL, options, ['inputs', 'state', 'seed']);
    const { inputs = {}, state, seed = 0 } = options;
    super(CALL, startingFrom(game, state), requireMatchLoop(CALL, game, setting), 'playing');
    this.#setting = setting;
    this.#scripts = readSeats(
      game as ValidatedSimulation<State, object, Event>,
      setting.seatRows,
      inputs,
    );
    [this.#runner, this.#ring] = this.start(seed, (runner) => [
      runner,
      new SnapshotRing(runner, 1),
    ]);
    this.attach('always');
  }

  protected onTick(): void {
    const runner = this.#runner;
    const from = runner.tick;
    const column = this.#setting.reachedColumn();
    const inputs = this.#scripts.map((script) => script?.take(column));
    if (this.#setting.rollback) this.#strayAndReturn(inputs);
    const events = runner.advance(inputs);
    this.#ring.save();
    this.emitConfirmedEvents(runner.tick, events);
    this.emitStates(this.#ring.states(from));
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
      runner.advance(inputs.map((input) => input && { bytes: guess() }));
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
  const create = (seed: number): State =>
    typeof state === 'function' ? (state as (created: State) => State)(game.create(seed)) : state;
  return Object.create(game, { create: { value: create } }) as typeof game;
}

function readSeats(
  { seats, input: layout }: Pick<ValidatedSimulation<unknown, object>, 'seats' | 'input'>,
  rows: readonly Row[],
  inputs: Table<object>,
): (SeatScript | undefined)[] {
  requireInputTable(layout, inputs);
  const names = Array.from({ length: seats }, (_, seat) => String(seat));
  const stray = rows.find(({ name }) => !names.includes(name));
  if (stray) malformed(stray.label, undefined, `the game's seats are 0 to ${seats - 1}`);
  return names.map((name) => {
    const row = rows.find((each) => each.name === name);
    return row && new SeatScript(row, layout, inputs);
  });
}
