import type { Observable } from 'rxjs';
import { isPlainObject } from '../../internal/data';
import {
  fail,
  requireFunction,
  requireKnownOptions,
  requireObject,
  requirePositive,
  requireString,
  requireWhole,
} from '../../internal/validate';
import type { Random } from '../../math/random';
import type { Entity, Hit, Ray } from '../entities';
import { type InputLayout, PackedInputLayout } from '../input';
import type { Game } from './game';
import type { EventTypes, GameEvent, ReportedEvent, UndeclaredEvent } from './game-event';
import type { Command, GameTypes, OwnView, StateOrView, ViewOf } from './game-types';
import {
  type CommandParsers,
  isServerOnly,
  type Parser,
  requireParser,
  type CheckedBy,
  type GivenTo,
} from './parser';
import type { Seat } from './seat';

/**
 * Everything that `step` may use besides its state and the seats. A context is valid only during
 * that call of `step`.
 */
export interface Context<
  Event extends GameEvent = UndeclaredEvent,
  Commands extends CommandParsers = CommandParsers,
  // Leave this out. Because of it, a context with commands fits a plain `Context<Event>`.
  Each = Command<Commands>,
> {
  /** The tick that this step produces. The first is 1. */
  readonly tick: number;
  /** A seeded random generator, which is saved and restored with the state. */
  readonly random: Random;
  readonly emit: (event: Event & Pick<GameEvent, 'owner' | 'audience'>) => void;
  /**
   * Finds the nearest of the game's `entities` on a ray. The ray meets the entities as they stood
   * before this tick, or as `ray.seat` saw them.
   */
  readonly raycast: (ray: Ray) => Hit | undefined;
  /** This tick's commands: the server's, and then each seat's, in the order of sending. */
  readonly commands: readonly Each[];
  /** Tells the sender of one of this tick's commands why the rules did not carry it out. */
  readonly refuse: (command: Command, reason: string) => void;
  /** False only while a client of `predict` predicts. */
  readonly isAuthority: boolean;
}

/** How a server sends a state that is not plain data. */
export interface SyncHooks<State, View = State, Sent = unknown> {
  /** Returns the plain data that a client needs of the state, or of what `view` returned. */
  write(state: View): Sent;
  /** Returns a state that matches what `write` gave. It may change `reuse`, and return that. */
  read(sent: Sent, reuse: State | undefined): State;
}

/** A game's rules, in a form that can be saved, replayed, rolled back and served. */
export interface Simulation<
  State,
  Input,
  Event extends GameEvent = GameEvent,
  Data = unknown,
  Shared = unknown,
  Types extends GameTypes = GameTypes,
> {
  /** The game's name. A replay or a peer is refused unless its `id` and `version` match. */
  readonly id: string;
  readonly version: number;
  /** Ticks per second. */
  readonly hz: number;
  /** How many players the game has room for, up to 64. */
  readonly seats: number;
  readonly input: InputLayout<Input>;
  /** A parser for each type of command, which checks the command's data and gives it its type. */
  readonly commands?: Types['commands'];
  /** Checks the settings for `create`. It gets `undefined` if a match is given none. */
  readonly settings?: Parser<Types['settings']>;
  /** Checks a player's profile. */
  readonly profile?: Parser<Types['profile']>;
  /** Never set. The drivers infer their types from this field. */
  readonly types?: Types;

  /**
   * Creates the state at tick 0: plain data, which may hold tables. Any other state needs `save`
   * and `load`.
   */
  create(seed: number, settings?: Types['settings']): State;
  /**
   * Returns the next state. `step` may change the state that it is given, and return that. In a
   * game that also has pipelines, `step` runs in the 'physics' phase, in the slot named 'step'. A
   * game that was defined with pipelines alone has a `step` that returns the state as it is.
   */
  step(
    state: State,
    seats: readonly Seat<Input, Types['profile']>[],
    context: Context<Event>,
  ): State;
  /** Makes the pieces that `rules` and `seatRules` both use, such as a bus. They get `game.shared`. */
  shared?(game: Game<State, Input, Event>): Shared;
  /** The pipelines of the whole match, written with `tickstream/rules`. Subscribed at tick 0. */
  rules?(game: Game<State, Input, Event, Shared>): Observable<unknown> | void;
  /**
   * The pipelines of one player. Subscribed when a player takes the seat, and unsubscribed when
   * they leave.
   */
  seatRules?(game: Game<State, Input, Event, Shared>, seat: number): Observable<unknown> | void;

  /** Returns the state as plain data that shares no object with the state. */
  save?(state: State): unknown;
  /** Creates a new state from the result of `save`, which must be left unchanged. */
  load?(saved: unknown): State;
  /**
   * Hashes the result of `save` to 32 bits. Define it if only part of the saved data should count.
   */
  checksum?(saved: unknown): number;
  /**
   * Frees a state that `create` or `load` made. A game without `save` and `load` has its tables
   * freed automatically.
   */
  dispose?(state: State): void;

  /**
   * Returns the part of the state that a server sends to one seat; by default, the whole state.
   * `view` must not change `state`.
   */
  view?(state: State, seat: number): ViewOf<State, Types>;
  /**
   * Returns what a spectator is sent, given the seat that they follow, if any. A game that has a
   * `view` and no `spectatorView` shows spectators nothing.
   */
  spectatorView?(state: State, followedSeat: number | undefined): ViewOf<State, Types>;
  /**
   * Returns the settings that a client's `create` gets. By default it gets them all, unless the game
   * has a `view`: such a client is sent no settings, and does not call `create`.
   */
  settingsView?(settings: Types['settings']): Types['settings'];
  /** Returns the fields of a player's input with which other clients may predict that player. */
  revealInput?(input: Input): Partial<Input>;
  /** Sends a state that has `save` and `load`, such as a physics world, to a server's clients. */
  readonly sync?: SyncHooks<State, ViewOf<State, Types>>;
  /** Lists the bodies in a state, for `raycast` and for drawing. */
  entities?(state: State | ViewOf<State, Types>): readonly Entity<Data>[];
}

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
> extends Pick<Simulation<State, Input>, 'id' | 'version' | 'hz' | 'seats' | 'input' | 'dispose'> {
  /** The type of the game's events, from `eventTypes`. Without it, an event may have any payload. */
  readonly events?: EventTypes<Event>;
  /** A parser for each type of command, which checks the command's data and gives it its type. */
  readonly commands?: Commands & CommandParsers;
  /** Checks the settings for `create`. It gets `undefined` if a match is given none. */
  readonly settings?: SettingsParser;
  /** Checks a player's profile. */
  readonly profile?: ProfileParser;
  /** Creates the state at tick 0: plain data, which may hold tables, unless the game has `save`. */
  create(seed: number, settings: SettingsOf<NoInfer<SettingsParser>, UnparsedSettings>): State;
  /** Returns what a server sends to one seat. The result may lack fields that the state has. */
  view?(state: State, seat: number): State | View;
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

/**
 * A simulation that `requireSimulation` has checked. Code that never touches a game's state, input
 * or events leaves out the type arguments.
 */
export interface ValidatedSimulation<
  State = unknown,
  Input = unknown,
  Event extends GameEvent = GameEvent,
> extends Simulation<State, Input, Event> {
  readonly input: PackedInputLayout<Input>;
}

export const MAX_SEATS = 64;
export const MAX_COMMAND_TYPE_LENGTH = 64;
const REQUIRED_MEMBERS = ['id', 'version', 'hz', 'seats', 'input', 'create'] as const;
const OPTIONAL_MEMBERS = [
  'step',
  'shared',
  'rules',
  'seatRules',
  'save',
  'load',
  'checksum',
  'dispose',
  'view',
  'spectatorView',
  'settingsView',
  'revealInput',
  'entities',
] as const;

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
    Sent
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
    OwnView<State, View>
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
    'sync',
    ...OPTIONAL_MEMBERS,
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

export function requireSimulation<State, Input, Event extends GameEvent, Types extends GameTypes>(
  call: string,
  game: Simulation<State, Input, Event, unknown, unknown, Types>,
): ValidatedSimulation<State, Input, Event> {
  requireObject(call, 'game', game);
  requireString(call, 'game.id', game.id);
  requireWhole(call, 'game.version', game.version, 0);
  requirePositive(call, 'game.hz', game.hz);
  requireWhole(call, 'game.seats', game.seats, 1);
  if (game.seats > MAX_SEATS) fail(call, 'game.seats', `at most ${MAX_SEATS}`, game.seats);
  if (!(game.input instanceof PackedInputLayout)) {
    fail(call, 'game.input', 'a layout from inputLayout', game.input);
  }

  const given = OPTIONAL_MEMBERS.filter((name) => game[name] !== undefined);
  const hasCustomState = given.some(
    (name) => name === 'save' || name === 'load' || name === 'checksum',
  );
  const needed = [
    'create',
    ...((game.rules ?? game.seatRules) ? [] : (['step'] as const)),
    ...(hasCustomState ? (['save', 'load'] as const) : []),
  ] as const;
  for (const name of [...needed, ...given]) requireFunction(call, `game.${name}`, game[name]);
  requireParsers(call, game);
  if (game.sync !== undefined) requireSyncHooks(call, game.sync, hasCustomState);
  return game as unknown as ValidatedSimulation<State, Input, Event>;
}

function requireSyncHooks(call: string, sync: SyncHooks<unknown>, hasCustomState: boolean): void {
  requireObject(call, 'game.sync', sync);
  requireKnownOptions(`${call}: game.sync`, sync, ['write', 'read']);
  for (const name of ['write', 'read'] as const)
    requireFunction(call, `game.sync.${name}`, sync[name]);
  if (!hasCustomState)
    throw new TypeError(`${call}: game.sync needs save and load. A plain state is sent as it is`);
}

function requireParsers(
  call: string,
  game: Pick<Simulation<unknown, unknown>, 'commands' | 'settings' | 'profile'>,
): void {
  for (const name of ['settings', 'profile'] as const)
    if (game[name] !== undefined) requireParser(call, `game.${name}`, game[name]);
  if (game.commands === undefined) return;
  if (!isPlainObject(game.commands))
    fail(call, 'game.commands', 'an object with a parser for each type', game.commands);
  for (const [type, entry] of Object.entries(game.commands)) {
    if (!type || type.length > MAX_COMMAND_TYPE_LENGTH)
      fail(call, "a command's type", `1 to ${MAX_COMMAND_TYPE_LENGTH} characters long`, type);
    requireParser(call, `game.commands.${type}`, isServerOnly(entry) ? entry.serverOnly : entry);
  }
}

export function requireSeat(call: string, game: { readonly seats: number }, seat: number): void {
  if (!(Number.isInteger(seat) && seat >= 0 && seat < game.seats)) {
    fail(call, 'seat', `a whole number from 0 to ${game.seats - 1}`, seat);
  }
}
