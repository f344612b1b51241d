import type { Observable } from 'rxjs';
import {
  requireFinite,
  requireNonNegative,
  requireOneOf,
  requirePositive,
  requireWhole,
} from '../../internal/validate';
import type { Loop } from '../../loop/core';
import type { CommandOutcome } from '../../sim/commands';
import {
  type DataArgument,
  type GameEvent,
  type GameTypes,
  hasView,
  type Simulation,
} from '../../sim/definition';
import type { Match } from '../../sim/drivers';
import type { Replay } from '../../sim/replay';
import { createSeed } from '../session';
import { requirePlainState } from '../snapshots';
import { defaultLimits, type MatchLimits, readLimits, type Transport } from '../transport';
import { ROOM_MESSAGE_BYTES } from './input-batch';

/** How a room treats its game and its players. Times are milliseconds. */
export interface RoomSettings {
  /** The seed for the game's `create` and its random generator. By default it is random. */
  seed?: number;
  /** Snapshots a second; 20 by default. The interval is rounded to a whole number of ticks. */
  snapshotRate?: number;
  /** How long a connection may be silent; 5,000 by default. */
  timeout?: number;
  /** How long a seat waits for a player whose connection has gone; 30,000 by default. */
  reconnectWindow?: number;
  /** How far behind its snapshots a client may claim to draw, jitter included; 250 by default. */
  maxDelay?: number;
  /**
   * Whether snapshots hold the random generator's state. That lets clients predict random outcomes,
   * but also foresee every later roll. The default is true, unless the game has a `view`.
   */
  revealRandom?: boolean;
  /** Whether to keep the inputs for `replay`; false by default, since they pile up. */
  record?: boolean;
  /** Limits on each client's traffic. The defaults are above what any honest client needs. */
  limits?: Partial<MatchLimits>;
  /** How many spectators the room admits; none by default. */
  spectators?: number;
  /** How long the room holds back what spectators see, in the game's time; 0 by default. */
  spectatorDelay?: number;
}

/** The options of {@link host}. */
export interface HostOptions<Types extends GameTypes = GameTypes> extends RoomSettings {
  /**
   * The loop that runs the room. It must tick at the game's `hz`. Any number of rooms can share it.
   */
  loop: Loop;
  /** The settings for the game's `create`. */
  settings?: Types['givenSettings'];
  /**
   * Text from `room.save()` to go on from. The save's seed and settings replace the options'. A text
   * that is damaged, or does not fit the game, is refused with a `SaveError`.
   */
  restore?: string | undefined;
}

/** A room is 'occupied' while any seat is taken, or is kept for a player who may come back. */
export type RoomStatus = 'empty' | 'occupied';

/** A {@link Room}'s tick, and each player's connection. */
export interface RoomStats {
  readonly tick: number;
  readonly players: readonly {
    readonly seat: number;
    /** The `user` that was passed to `accept` with this player's connection. */
    readonly user: string | undefined;
    readonly connected: boolean;
    /** The round trip to this player in milliseconds, to the nearest tick. */
    readonly roundTrip: number;
    /** How many ticks this player's inputs wait in the room before they are due. */
    readonly bufferedInputs: number;
  }[];
  /** How many spectators are connected. */
  readonly spectators: number;
}

/** A game on a server. It runs whether or not anything is subscribed. */
export interface Room<
  State,
  Event extends GameEvent = GameEvent,
  Data = unknown,
  Types extends GameTypes = GameTypes,
> extends Match<State, Event, RoomStatus, RoomStats, Data> {
  /** The result that `end` was given, as the game's `result` parser returned it. */
  readonly result$: Observable<Types['result']>;
  /**
   * Takes over a new connection. The client gets a seat, or is told why not and disconnected.
   *
   * @param user - The authenticated user, if any. `stats$` shows it, and only that user can retake
   * the seat.
   * @param profile - The profile for a new player, in place of any that the client gives.
   */
  accept(transport: Transport, user?: string, profile?: Types['givenProfile']): void;
  /**
   * Sends a command of the server's to the next tick, where its `seat` is null. The result emits one
   * outcome, also to a late subscriber, and never fails.
   */
  send<Type extends keyof Types['commands'] & string>(
    type: Type,
    ...data: DataArgument<Types['commands'][Type]>
  ): Observable<CommandOutcome>;
  /** While true, new players are refused. Players can take their seats back, and spectators enter. */
  locked: boolean;
  /** Frees a seat at once. Its player fails with the fault 'kicked', and that reason. */
  kick(seat: number, reason?: string): void;
  /**
   * Ends the match. Every client gets the events that it lacks and then the result, and its streams
   * complete. During a tick, the room ends after that tick. Only the first call counts.
   *
   * @param result - Plain data, for `result$`.
   */
  end(result: Types['givenResult']): void;
  /**
   * Returns the room as text, for the option `restore`. The text holds the whole state, so keep it
   * on the server. It holds no token that could take a seat.
   */
  save(): string;
  /**
   * Saves the room and ends it, for a restart. Unlike after `dispose`, the clients keep trying to
   * connect, and so reach the room that restores the returned text.
   */
  suspend(): string;
  /** Returns the match so far, with each shot's lag. The room must have `record: true`. */
  replay(): Replay;
  /** Tells the clients why the room closes, and ends it. */
  dispose(reason?: string): void;
}

/** The names in `HostOptions`. */
export const HOST_OPTIONS = [
  'loop',
  'seed',
  'snapshotRate',
  'timeout',
  'reconnectWindow',
  'maxDelay',
  'revealRandom',
  'record',
  'limits',
  'spectators',
  'spectatorDelay',
  'settings',
  'restore',
] as const;

/** A room's settings, with their defaults filled in. */
export type CheckedRoomSettings = Required<RoomSettings> & { limits: MatchLimits };

/** Checks a room's settings, and fills in the defaults. */
export function readRoomSettings<State, Input, Event extends GameEvent>(
  call: string,
  game: Simulation<State, Input, Event>,
  options: RoomSettings,
): CheckedRoomSettings {
  requirePlainState(call, game);
  const {
    seed = createSeed(),
    snapshotRate = 20,
    timeout = 5000,
    reconnectWindow = 30_000,
    maxDelay = 250,
    revealRandom = !hasView(game),
    record = false,
    spectators = 0,
    spectatorDelay = 0,
  } = options;
  requireWhole(call, 'seed', seed, 0);
  requirePositive(call, 'snapshotRate', snapshotRate);
  requirePositive(call, 'timeout', timeout);
  requireNonNegative(call, 'reconnectWindow', reconnectWindow);
  requireNonNegative(call, 'maxDelay', maxDelay);
  requireOneOf(call, 'revealRandom', revealRandom, [true, false]);
  requireOneOf(call, 'record', record, [true, false]);
  requireWhole(call, 'spectators', spectators, 0);
  requireNonNegative(call, 'spectatorDelay', spectatorDelay);
  requireFinite(call, 'spectatorDelay', spectatorDelay);
  const limits = readLimits(call, options.limits, defaultLimits(game, ROOM_MESSAGE_BYTES));
  return {
    seed,
    snapshotRate,
    timeout,
    reconnectWindow,
    maxDelay,
    revealRandom,
    record,
    limits,
    spectators,
    spectatorDelay,
  };
}
