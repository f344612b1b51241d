import type { Observable } from 'rxjs';
import { requireKnownOptions, requireObject } from '../../internal/validate';
import type { Entity } from '../entities';
import type { Game } from './game';
import type { EventTypes, GameEvent, ReportedEvent, UndeclaredEvent } from './game-event';
import type { GameTypes, OwnView, StateOrView } from './game-types';
import type { CheckedBy, CommandParsers, GivenTo, Parser } from './parser';
import { type Replication } from './replication';
import { OPTIONAL_HOOKS, requireSimulation, type ValidatedSimulation } from './require-simulation';
import type { Seat } from './seat';
import type { Context, Simulation, SyncHooks } from './simulation';

/** The settings have their parser's type, or without a parser the type that `create` declares. */
type SettingsOf<P, Unparsed> = Parser extends P ? Unparsed : CheckedBy<P>;

/** A definition's `entities`. It is declared as a method, so that its parameter can widen a state. */
type ListEntities<State, Data> = { list(state: State): readonly Entity<Data>[] }['list'];

/**
 * The argument of `defineSimulation`. Types are inferred from the top down: write the parsers first,
 * and then `create`. Write a `view` with its own type above the rules, `shared` above `rules` and
 * `seatRules`, and `save` above `load` and `checksum`.
 */
export interface SimulationDefinition<
  State,
  Input,
  Event extends GameEvent = UndeclaredEvent,
  Data = unknown,
  Saved = unknown,
  Shared = unknown,
  Commands extends CommandParsers = CommandParsers,
  SettingsParser extends Parser = Parser,
  UnparsedSettings = unknown,
  ProfileParser extends Parser = Parser,
  View = never,
  Sent = unknown,
  ResultParser extends Parser = Parser,
> extends Pick<Simulation<State, Input>, 'id' | 'version' | 'hz' | 'seats' | 'input' | 'dispose'> {
  /** The type of the game's events, from `eventTypes`. Without it, an event may have any payload. */
  readonly events?: EventTypes<Event>;
  /** A parser for each type of command, which checks the command's data and gives it its type. */
  readonly commands?: Commands & CommandParsers;
  /** Checks the settings for `create`. It gets `undefined` if a match is given none. */
  readonly settings?: SettingsParser;
  /** Checks a player's profile. */
  readonly profile?: ProfileParser;
  /** Checks the result that `end` is given, and gives `result$` its type. */
  readonly result?: ResultParser;
  /** Creates the state at tick 0: plain data, which may hold tables, unless the game has `save`. */
  create(seed: number, settings: SettingsOf<NoInfer<SettingsParser>, UnparsedSettings>): State;
  /** Returns what a server sends to one seat. The result may lack fields that the state has. */
  view?(state: State, seat: number): State | View;
  /** How a server sends the state's lists and tables: who sees each item, and what of it. */
  readonly replicate?: Replication<NoInfer<State>>;
  /** Returns what a server sends to a spectator, in the type of `view`. */
  spectatorView?(state: State, followedSeat: number | undefined): NoInfer<State | View>;
  /** Returns the next state. A game with `rules` or `seatRules` may leave `step` out. */
  step?(
    state: StateOrView<State, NoInfer<View>>,
    seats: readonly Seat<Input, NoInfer<CheckedBy<ProfileParser>>>[],
    context: Context<Event, NoInfer<Commands>>,
  ): State | NoInfer<StateOrView<State, View>>;
  /** Makes the pieces that `rules` and `seatRules` both use, such as a bus. They get `game.shared`. */
  shared?(
    game: Game<State, Input, Event, unknown, NoInfer<Commands>, NoInfer<CheckedBy<ProfileParser>>>,
  ): Shared;
  /** The pipelines of the whole match, written with `tickstream/rules`. Subscribed at tick 0. */
  rules?(
    game: Game<State, Input, Event, Shared, NoInfer<Commands>, NoInfer<CheckedBy<ProfileParser>>>,
  ): Observable<unknown> | void;
  /** The pipelines of one player, from when they take the seat until they leave. */
  seatRules?(
    game: Game<
      State | NoInfer<StateOrView<State, View>>,
      Input,
      Event,
      Shared,
      NoInfer<Commands>,
      NoInfer<CheckedBy<ProfileParser>>
    >,
    seat: number,
  ): Observable<unknown> | void;
  /** Lists the bodies in a state, for `raycast` and for drawing. */
  entities?:
    | ListEntities<NoInfer<StateOrView<State, View>>, Data>
    // This member is always `never`. Through it, a declared parameter widens the type of `create`.
    | ([View] extends [unknown] ? never : ListEntities<State, Data>);
  /** Returns the settings that a client's `create` gets. */
  settingsView?(
    settings: NoInfer<SettingsOf<SettingsParser, UnparsedSettings>>,
  ): NoInfer<SettingsOf<SettingsParser, UnparsedSettings>>;
  /** Returns the fields of a player's input with which other clients may predict that player. */
  revealInput?(input: NoInfer<Input>): Partial<NoInfer<Input>>;
  /** Sends a state that has `save` and `load`, such as a physics world, to a server's clients. */
  readonly sync?: SyncHooks<State, StateOrView<State, NoInfer<View>>, Sent>;
  save?(state: State): Saved;
  load?(saved: Saved): State;
  checksum?(saved: Saved): number;
}

const REQUIRED_MEMBERS = ['id', 'version', 'hz', 'seats', 'input', 'create'] as const;

/**
 * Checks a simulation and infers its types. An unknown member is an error, since a misspelt `view`
 * would send every seat the whole state.
 *
 * @example
 * const race = defineSimulation({
 *   id: 'race', version: 1, hz: 60, seats: 2,
 *   input: inputLayout({ run: field.held() }),
 *   create: () => [0, 0],
 *   step: (places, seats) => places.map((x, seat) => (seats[seat]!.input.run ? x + 1 : x)),
 * });
 */
export function defineSimulation<
  State,
  Input,
  Event extends GameEvent = UndeclaredEvent,
  Data = unknown,
  Saved = unknown,
  Shared = unknown,
  Commands extends CommandParsers = CommandParsers,
  SettingsParser extends Parser = Parser,
  UnparsedSettings = unknown,
  ProfileParser extends Parser = Parser,
  View = never,
  Sent = unknown,
  ResultParser extends Parser = Parser,
>(
  game: SimulationDefinition<
    State,
    Input,
    Event,
    Data,
    Saved,
    Shared,
    Commands,
    SettingsParser,
    UnparsedSettings,
    ProfileParser,
    View,
    Sent,
    ResultParser
  >,
): Simulation<
  State,
  Input,
  ReportedEvent<Event>,
  Data,
  Shared,
  GameTypes<
    Commands,
    SettingsOf<SettingsParser, UnparsedSettings>,
    Parser extends SettingsParser ? UnparsedSettings : GivenTo<SettingsParser>,
    CheckedBy<ProfileParser>,
    GivenTo<ProfileParser>,
    OwnView<State, View>,
    CheckedBy<ResultParser>,
    GivenTo<ResultParser>
  >
>;
export function defineSimulation(
  game: SimulationDefinition<unknown, unknown>,
): Simulation<unknown, unknown> {
  const simulation = game as Simulation<unknown, unknown>;
  requireSimulation('defineSimulation', simulation);
  requireKnownOptions('defineSimulation', game, [
    ...REQUIRED_MEMBERS,
    'events',
    'commands',
    'settings',
    'profile',
    'result',
    'sync',
    'replicate',
    ...OPTIONAL_HOOKS,
  ]);
  if (game.events !== undefined) requireObject('defineSimulation', 'game.events', game.events);
  return game.step ? simulation : { ...simulation, step: keepState };
}

/** The `step` of a game that has only pipelines. */
function keepState<State>(state: State): State {
  return state;
}

/** Whether a game has a `step` of its own, which needs a slot among its pipelines. */
export function hasStep(game: ValidatedSimulation): boolean {
  return game.step !== undefined && game.step !== keepState;
}
