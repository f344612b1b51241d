import {
  requireNonNegative,
  requireOneOf,
  requirePositive,
  requireWhole,
} from '../../internal/validate';
import type { Loop } from '../../loop/core';
import type { GameEvent, Simulation } from '../../sim/definition';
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
}

/** The options of {@link host}. */
export interface HostOptions extends RoomSettings {
  /**
   * The loop that runs the room. It must tick at the game's `hz`. Any number of rooms can share it.
   */
  loop: Loop;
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
}

/** A game on a server. It runs whether or not anything is subscribed. */
export interface Room<State, Event extends GameEvent = GameEvent, Data = unknown> extends Match<
  State,
  Event,
  RoomStatus,
  RoomStats,
  Data
> {
  /**
   * Takes over a new connection. The client gets a seat, or is told why not and disconnected.
   *
   * @param user - The authenticated user, if any. `stats$` shows it, and only that user can retake
   * the seat.
   */
  accept(transport: Transport, user?: string): void;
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
] as const;

/** Checks a room's settings, and fills in the defaults. */
export function readRoomSettings<State, Input, Event extends GameEvent>(
  call: string,
  game: Simulation<State, Input, Event>,
  options: RoomSettings,
): Required<RoomSettings> & { limits: MatchLimits } {
  requirePlainState(call, game);
  const {
    seed = createSeed(),
    snapshotRate = 20,
    timeout = 5000,
    reconnectWindow = 30_000,
    maxDelay = 250,
    revealRandom = !game.view,
    record = false,
  } = options;
  requireWhole(call, 'seed', seed, 0);
  requirePositive(call, 'snapshotRate', snapshotRate);
  requirePositive(call, 'timeout', timeout);
  requireNonNegative(call, 'reconnectWindow', reconnectWindow);
  requireNonNegative(call, 'maxDelay', maxDelay);
  requireOneOf(call, 'revealRandom', revealRandom, [true, false]);
  requireOneOf(call, 'record', record, [true, false]);
  const limits = readLimits(call, options.limits, defaultLimits(game, ROOM_MESSAGE_BYTES));
  return { seed, snapshotRate, timeout, reconnectWindow, maxDelay, revealRandom, record, limits };
}
