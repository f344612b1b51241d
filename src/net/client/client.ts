import type { Observable } from 'rxjs';
import {
  requireKnownOptions,
  requireNonNegative,
  requireObservable,
  requireOneOf,
  requirePositive,
  requireString,
} from '../../internal/validate';
import type { Loop } from '../../loop/core';
import { packProfile } from '../../sim/commands';
import type { GameEvent, GameTypes } from '../../sim/definition';
import type { Driver } from '../../sim/drivers';
import type { Entity } from '../../sim/entities';
import type { PackedData } from '../../sim/input';
import type { SyncedTime } from '../clock-sync';
import type { DownloadProgress, SeatClaim } from '../session';
import { type PoseGap, readBufferOptions, readEasing, readGap } from '../smoothing';
import type { Connector } from '../transport';

/** The options of {@link predict}. Times are milliseconds. */
export interface PredictOptions<Types extends GameTypes = GameTypes> {
  /**
   * The loop that runs the client. It must tick at the game's `hz`. Nothing connects, or times out,
   * until the loop is started. The client steers the loop's pace, so give each client, and a room,
   * its own.
   */
  loop: Loop;
  /**
   * Opens a connection to the room. The client subscribes again whenever the connection is lost.
   */
  server: Connector;
  /**
   * The latest token from an earlier client's `seat$`, to take its seat back. By default a page
   * keeps the token in `sessionStorage`, so a reload needs no code. Any value, even `null`, turns
   * that off.
   */
  token?: string | null | undefined;
  /** The player's profile, for the rules. A profile that the server gives takes its place. */
  profile?: Types['givenProfile'];
  /** Whether to watch without a seat; false by default. The room must admit `spectators`. */
  spectate?: boolean;
  /** How long the server may be silent; 5,000 by default. Joining is given twice that. */
  timeout?: number;
  /**
   * How many ticks early an input should reach the server. By default it adapts to the link: 1 on a
   * steady one, and enough to cover the stalls of another, up to the room's `maxDelay`.
   */
  spareTicks?: number;
  /**
   * How far behind their snapshots the others' entities are drawn. By default it adapts to the
   * link: just under two snapshot intervals on a steady one, and more on another, within the room's
   * `maxDelay`.
   */
  delay?: number;
  /** How far past the last snapshot the others' entities are extrapolated; 100 by default. */
  maxExtrapolation?: number;
  /** The time in which half of a correction is eased out of the drawn pose; 60 by default. */
  halfLife?: number;
  /** A correction larger than this is drawn at once; 3 units or a quarter turn by default. */
  snap?: Partial<PoseGap>;
  /** A correction larger than this is reported on `misprediction$`; 0.1 units or 5° by default. */
  tolerance?: Partial<PoseGap>;
}

/** The state of a {@link Client}'s connection to its room. */
export type ClientStatus = 'connecting' | 'playing' | 'reconnecting';

/** How far a {@link Client} has come, and how fast it is going. */
export interface ClientStats {
  /** The tick of the latest input, and that of the newest snapshot. */
  readonly tick: number;
  readonly snapshotTick: number;
  /** The factor on the loop's speed that keeps inputs arriving just in time. */
  readonly factor: number;
}

/** How far a snapshot has moved one of the player's entities, as of the latest predicted tick. */
export interface Misprediction extends PoseGap {
  readonly tick: number;
  readonly id: Entity['id'];
}

/** A game played on a server. `state$` is the prediction, and starts with the first snapshot. */
export interface Client<
  State,
  Input,
  Event extends GameEvent = GameEvent,
  Data = unknown,
  Types extends GameTypes = GameTypes,
> extends Driver<State, Input, Event, ClientStatus, ClientStats, Data, Types> {
  /** The result that the room was ended with, in the type of the game's `result` parser. */
  readonly result$: Observable<Types['result']>;
  /**
   * The player's seat, as soon as there is one, and again whenever its token changes. A spectator
   * has none.
   */
  readonly seat$: Observable<SeatClaim>;
  /** This seat's view of the server's state, as each snapshot comes. */
  readonly snapshot$: Observable<{ readonly tick: number; readonly state: State }>;
  /** The arrival of each snapshot that is too large to come at once, for a loading bar. */
  readonly download$: Observable<DownloadProgress>;
  readonly misprediction$: Observable<Misprediction>;
  /** The server's clock, as estimated from pings. */
  readonly serverTime: SyncedTime;
  /** Whether the last frame drew the others past their newest snapshot. */
  readonly extrapolating: boolean;
  /** The seat that a spectator follows, or null. */
  readonly following: number | null;
  /** Has a spectator follow a seat, or with null nobody. The game's `spectatorView` gets that seat. */
  follow(seat: number | null): void;

  /**
   * True by default. When false, the state is the newest snapshot, and the player is drawn like the
   * others.
   */
  prediction: boolean;
  /** True by default. When false, the others are drawn as the newest snapshot has them. */
  interpolation: boolean;
  /** True by default. When false, the server casts this seat's rays at its own present. */
  lagCompensation: boolean;
}

/** The checked options, with their defaults filled in. */
export interface PredictSettings extends Required<
  Omit<PredictOptions, 'token' | 'profile' | 'spareTicks' | 'delay'>
> {
  token: string | null | undefined;
  profile: PackedData | undefined;
  spareTicks: number | undefined;
  delay: number | undefined;
  hz: number;
  snap: PoseGap;
  tolerance: PoseGap;
}

const CALL = 'predict';
const PREDICT_OPTIONS = [
  'loop',
  'server',
  'token',
  'profile',
  'spectate',
  'timeout',
  'spareTicks',
  'delay',
  'maxExtrapolation',
  'halfLife',
  'snap',
  'tolerance',
] as const;

/** Checks the options, and fills in the defaults. */
export function readPredictOptions(options: PredictOptions, hz: number): PredictSettings {
  requireKnownOptions(CALL, options, PREDICT_OPTIONS);
  const { loop, server, token, spectate = false, timeout = 5000, spareTicks } = options;
  const buffer = readBufferOptions(CALL, { ...options, hz });
  requireObservable(CALL, 'server', server);
  if (token != null) requireString(CALL, 'token', token);
  const profile = packProfile(CALL, options.profile);
  requireOneOf(CALL, 'spectate', spectate, [true, false]);
  requirePositive(CALL, 'timeout', timeout);
  if (spareTicks !== undefined) requireNonNegative(CALL, 'spareTicks', spareTicks);
  const { halfLife, snap } = readEasing(CALL, options);
  const tolerance = readGap(CALL, 'tolerance', options.tolerance, {
    distance: 0.1,
    angle: Math.PI / 36,
  });
  return {
    loop,
    server,
    token,
    profile,
    spectate,
    timeout,
    spareTicks,
    halfLife,
    ...buffer,
    snap,
    tolerance,
  };
}
