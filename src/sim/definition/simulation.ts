import type { Observable } from 'rxjs';
import type { Random } from '../../math/random';
import type { Entity, Hit, Ray } from '../entities';
import type { InputLayout } from '../input';
import type { Game } from './game';
import type { GameEvent, UndeclaredEvent } from './game-event';
import type { Command, GameTypes, ViewOf } from './game-types';
import type { CommandParsers, Parser } from './parser';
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
  /** Checks the result that `end` is given, and gives `result$` its type. */
  readonly result?: Parser<Types['result']>;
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
  /** How a server sends the state's lists and tables: a `Replication`, which `defineSimulation` types. */
  readonly replicate?: object;
  /**
   * Returns what a spectator is sent, given the seat that they follow, if any. A game that has a
   * `view` or `replicate`, and no `spectatorView`, shows spectators nothing.
   */
  spectatorView?(state: State, followedSeat: number | undefined): ViewOf<State, Types>;
  /**
   * Returns the settings that a client's `create` gets. By default it gets them all, unless the game
   * has a `view` or `replicate`: such a client is sent no settings, and does not call `create`.
   */
  settingsView?(settings: Types['settings']): Types['settings'];
  /** Returns the fields of a player's input with which other clients may predict that player. */
  revealInput?(input: Input): Partial<Input>;
  /** Sends a state that has `save` and `load`, such as a physics world, to a server's clients. */
  readonly sync?: SyncHooks<State, ViewOf<State, Types>>;
  /** Lists the bodies in a state, for `raycast` and for drawing. */
  entities?(state: State | ViewOf<State, Types>): readonly Entity<Data>[];
}
