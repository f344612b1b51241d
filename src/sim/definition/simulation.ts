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

/** A seat is 'joined' in a player's first tick, and 'left' in the first tick without them. */
export type SeatStatus = 'empty' | 'joined' | 'present' | 'left';

/** One place at the game, in one tick. Without a player, its input is the neutral one. */
export interface Seat<Input> {
  readonly status: SeatStatus;
  readonly input: Input;
}

/**
 * Something that the rules tell the outside of, as plain data. Its type and key say which event it
 * is: one that a correction moves by a tick or two must keep them, and no other may share them.
 */
export interface GameEvent {
  readonly type: string;
  readonly key: string | number;
  /** The seat that caused it. Clients in other seats do not predict it, but wait for the server. */
  readonly owner?: number | undefined;
  /** The seats whose players are told of it online; all by default. */
  readonly audience?: readonly number[] | undefined;
}

/** All that `step` may use besides its state and the seats. It is valid during that call only. */
export interface Context<Event extends GameEvent = GameEvent> {
  /** The tick being made, from 1. */
  readonly tick: number;
  /** Seeded, and saved with the state. */
  readonly random: Random;
  readonly emit: (event: Event) => void;
  /** The nearest of the `entities` on a ray, as they stood before this tick or as a seat saw them. */
  readonly raycast: (ray: Ray) => Hit | undefined;
}

/** A game's rules, in a form that can be saved, replayed, rolled back and served. */
export interface Simulation<State, Input, Event extends GameEvent = GameEvent, Data = unknown> {
  /** With `version`, it tells replays and peers of other games, or of other rules, from ours. */
  readonly id: string;
  readonly version: number;
  /** Ticks a second. */
  readonly hz: number;
  /** How many can play, up to 64. */
  readonly seats: number;
  readonly input: InputLayout<Input>;

  /** The state at tick 0: plain data, which may hold tables. Anything else needs `save` and `load`. */
  create(seed: number): State;
  /** Makes the next state. It may change the one that it is given, and return that. */
  step(state: State, seats: readonly Seat<Input>[], context: Context<Event>): State;

  /** Gives the state as plain data that shares nothing with it. */
  save?(state: State): unknown;
  /** Makes a new state from what `save` gave, and leaves that unchanged. */
  load?(saved: unknown): State;
  /** A 32-bit hash of what `save` gave, where not all of it should count. */
  checksum?(saved: unknown): number;
  /** Frees a state that `create` or `load` made. Without hooks, tables are freed for you. */
  dispose?(state: State): void;

  /** What a server lets one seat see; by default, everything. It must not change `state`. */
  view?(state: State, seat: number): State;
  /** The bodies in a state, for `raycast` and for drawing. */
  entities?(state: State): readonly Entity<Data>[];
}

/** A simulation as it is written: `load` and `checksum` are typed by the `save` that stands above them. */
export interface SimulationDefinition<
  State,
  Input,
  Event extends GameEvent = GameEvent,
  Data = unknown,
  Saved = unknown,
> extends Simulation<State, Input, Event, Data> {
  save?(state: State): Saved;
  load?(saved: Saved): State;
  checksum?(saved: Saved): number;
}

/** A simulation that has been checked. */
export interface ValidatedSimulation<
  State = unknown,
  Input = unknown,
  Event extends GameEvent = GameEvent,
> extends Simulation<State, Input, Event> {
  readonly input: PackedInputLayout<Input>;
}

export const MAX_SEATS = 64;
const REQUIRED_MEMBERS = ['id', 'version', 'hz', 'seats', 'input', 'create', 'step'] as const;
const OPTIONAL_MEMBERS = ['save', 'load', 'checksum', 'dispose', 'view', 'entities'] as const;

/**
 * Checks a simulation and infers its types. It refuses a member that it does not know, since a
 * misspelt `view` would send every seat the whole state.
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
  Event extends GameEvent = GameEvent,
  Data = unknown,
  Saved = unknown,
>(
  game: SimulationDefinition<State, Input, Event, Data, Saved>,
): Simulation<State, Input, Event, Data> {
  requireSimulation('defineSimulation', game);
  requireKnownOptions('defineSimulation', game, [...REQUIRED_MEMBERS, ...OPTIONAL_MEMBERS]);
  return game;
}

export function requireSimulation<State, Input, Event extends GameEvent>(
  call: string,
  game: Simulation<State, Input, Event>,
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
    'step',
    ...(hasCustomState ? (['save', 'load'] as const) : []),
  ] as const;
  for (const name of [...needed, ...given]) requireFunction(call, `game.${name}`, game[name]);
  return game as ValidatedSimulation<State, Input, Event>;
}

export function requireSeat(call: string, game: { readonly seats: number }, seat: number): void {
  if (!(Number.isInteger(seat) && seat >= 0 && seat < game.seats)) {
    fail(call, 'seat', `a whole number from 0 to ${game.seats - 1}`, seat);
  }
}
