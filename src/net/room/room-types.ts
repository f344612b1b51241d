import type { Loop } from '../../loop/core';
import type { GameEvent } from '../../sim/definition';
import type { Match } from '../../sim/drivers';
import type { Replay } from '../../sim/replay';
import type { MatchLimits, Transport } from '../transport';

/** How a room treats its game and its players. Times are milliseconds. */
export interface RoomSettings {
  /** For `create` and the generator; by default a random one. */
  seed?: number;
  /** Snapshots a second; 20 by default. It is rounded to a whole number of ticks between them. */
  snapshotRate?: number;
  /** How long a connection may be silent; 5,000 by default. */
  timeout?: number;
  /** How long a seat waits for a player whose connection has gone; 30,000 by default. */
  reconnectWindow?: number;
  /** How far behind its snapshots a client may claim to draw, jitter included; 250 by default. */
  maxDelay?: number;
  /**
   * Whether snapshots hold the generator's state. That lets clients predict what depends on it, and
   * foresee every later roll. By default they do, unless the game has a `view`.
   */
  revealRandom?: boolean;
  /** Whether to keep the inputs for `replay`; false by default, since they pile up. */
  record?: boolean;
  /** What a client may cost. The defaults are above what any honest one needs. */
  limits?: Partial<MatchLimits>;
}

export interface HostOptions extends RoomSettings {
  /** It must tick at the game's `hz`. Any number of rooms can share one. */
  loop: Loop;
}

/** 'empty' while no seat is taken, or kept for a player who may come back. */
export type RoomStatus = 'empty' | 'occupied';

/** A {@link Room}'s tick, and each player's connection. */
export interface RoomStats {
  readonly tick: number;
  readonly players: readonly {
    readonly seat: number;
    /** Whom its connection was accepted for. */
    readonly user: string | undefined;
    readonly connected: boolean;
    /** In milliseconds, to the nearest tick. */
    readonly roundTrip: number;
    /** How many ticks its inputs wait before they are due. */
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
   * Takes over a new connection: it gets a seat, or is told why not and closed.
   *
   * @param user - Who it is, if you know. `stats$` shows that, and only they can retake the seat.
   */
  accept(transport: Transport, user?: string): void;
  /** The match so far, with each shot's lag. It needs `record: true`. */
  replay(): Replay;
  /** Tells the clients why the room closes, and ends it. */
  dispose(reason?: string): void;
}
