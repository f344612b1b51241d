import type { Observable } from 'rxjs';
import {
  fail,
  requireKnownOptions,
  requireNonNegative,
  requireObject,
  requireObservable,
  requireOneOf,
  requirePositive,
  requireString,
  requireWhole,
} from '../../internal/validate';
import type { Loop } from '../../loop/core';
import { packProfile, requireProfile, requireSettings } from '../../sim/commands';
import type { GameTypes, ValidatedSimulation } from '../../sim/definition';
import type { PackedData, PackedProfile } from '../../sim/input';
import { createSeed, type Identity } from '../session';
import { type PoseGap, readEasing } from '../smoothing';
import {
  type Connector,
  defaultLimits,
  type MatchLimits,
  readLimits,
  type Transport,
} from '../transport';
import { maxStreamTicks } from './input-queue';
import { MAX_PEERS } from './peer-protocol';

/**
 * A peer's connections. One peer hosts, and has a connection from each of the others. `meetPeers`
 * emits this value.
 */
export type Peers =
  | {
      /** Each connection that a guest makes. */
      readonly guest$: Observable<Transport>;
    }
  | {
      /** Connects to the host. The match subscribes again whenever the connection is lost. */
      readonly host: Connector;
    };

/** The options of {@link rollback}. Times are milliseconds. */
export interface RollbackOptions<Types extends GameTypes = GameTypes> {
  /**
   * The loop, which must tick at the game's `hz`. No guest connects, or times out, until the loop
   * is started. The match steers the loop's speed, so give each peer its own loop.
   */
  loop: Loop;
  peers: Peers;
  /** How many ticks pass before this peer's input acts; 2 by default. 0 is pure rollback. */
  inputDelayTicks?: number;
  /** How many ticks this peer runs past the others' inputs; 8 by default. 0 is lockstep. */
  rollbackTicks?: number;
  /** How long the others wait for a silent peer before they go on without it; 2,000 by default. */
  timeout?: number;
  /** Whether to keep the inputs for `replay`; false by default, since they pile up. */
  record?: boolean;
  /**
   * A token from an earlier match object's `seat$`, which takes a guest's seat back. By default the
   * page stores the token by itself. Any value, even `null`, turns the storing off. A host ignores
   * the token.
   */
  token?: string | null | undefined;
  /** The time in which half of a correction is eased out of the drawn pose; 60 by default. */
  halfLife?: number;
  /** A larger correction is drawn at once; 3 units or a quarter turn by default. */
  snap?: Partial<PoseGap>;
  /** The limits that a host puts on each guest. A guest allows its host as much for each seat. */
  limits?: Partial<MatchLimits>;
  /** The player's profile, which the rules get as the player joins. Every peer sees it. */
  profile?: Types['givenProfile'];
  /** Whether this guest only watches, without a seat; false by default. */
  spectate?: boolean;

  /**
   * How many peers the match waits for, the host included; 2 by default. Only the host's value
   * counts.
   */
  players?: number;
  /** The seed for `create` and the generator; random by default. Only the host's value counts. */
  seed?: number;
  /** How long a lost guest tries to come back; 15,000 by default. Only the host's value counts. */
  reconnectWindow?: number;
  /** The settings for `create`, which every peer sees. Only the host's value counts. */
  settings?: Types['givenSettings'];
  /** How many spectators may watch at once; 0 by default. Only the host's value counts. */
  spectators?: number;
  /** How far spectators are kept behind; 0 by default, and 300,000 at most. Only the host's value counts. */
  spectatorDelay?: number;
}

/** The checked options, with their defaults and the values that follow from them. */
export interface RollbackSettings extends Required<
  Omit<RollbackOptions, 'token' | 'profile' | 'settings'>
> {
  /** The host's checked `settings`. */
  readonly gameSettings: PackedData | undefined;
  /** The `profile` as it was given, and as the game's parser returns it. */
  readonly sentProfile: PackedData | undefined;
  readonly checkedProfile: PackedProfile | undefined;
  readonly token: string | null | undefined;
  readonly snap: PoseGap;
  readonly limits: MatchLimits;
  readonly identity: Identity;
  /** How many of the game's seats peers can take. */
  readonly seats: number;
  readonly step: number;
  /** How long a connection may be silent before it is closed. */
  readonly connectionTimeout: number;
}

const CALL = 'rollback';
const OPTIONS = [
  'loop',
  'peers',
  'inputDelayTicks',
  'rollbackTicks',
  'timeout',
  'record',
  'token',
  'halfLife',
  'snap',
  'limits',
  'players',
  'seed',
  'reconnectWindow',
  'profile',
  'spectate',
  'settings',
  'spectators',
  'spectatorDelay',
] as const;
/** The most ticks of delay, and of prediction. */
const MAX_TICKS = 60;
/** The host keeps the inputs and snapshots of the whole delay. */
const MAX_SPECTATOR_DELAY_MS = 300_000;
/** How much longer than `timeout` a connection may be silent, since reconnecting is slow. */
const CONNECTION_GRACE_MS = 3000;
/** The most bytes that a report has for one input. */
const MAX_INPUT_BYTES = 1 + 64;
/** The most bytes that a report has apart from its inputs. */
const MAX_REPORT_OVERHEAD_BYTES = 4096;

/** Checks the options, and fills in the defaults. */
export function readRollbackOptions(
  game: ValidatedSimulation,
  options: RollbackOptions,
): RollbackSettings {
  requireKnownOptions(CALL, options, OPTIONS);
  const {
    loop,
    peers,
    inputDelayTicks = 2,
    rollbackTicks = 8,
    timeout = 2000,
    record = false,
  } = options;
  const { players = 2, seed = createSeed(), reconnectWindow = 15_000 } = options;
  const { token, spectate = false, spectators = 0, spectatorDelay = 0 } = options;
  const seats = Math.min(game.seats, MAX_PEERS);
  requireWhole(CALL, 'game.seats', game.seats, 2);
  requireObject(CALL, 'peers', peers);
  if ('guest$' in peers) requireObservable(CALL, 'peers.guest$', peers.guest$);
  else requireObservable(CALL, 'peers.host', peers.host);
  if (token != null) requireString(CALL, 'token', token);
  requireBetween('inputDelayTicks', inputDelayTicks, 0, MAX_TICKS);
  requireBetween('rollbackTicks', rollbackTicks, 0, MAX_TICKS);
  requireBetween('players', players, 1, seats);
  requireWhole(CALL, 'seed', seed, 0);
  requirePositive(CALL, 'timeout', timeout);
  requireNonNegative(CALL, 'reconnectWindow', reconnectWindow);
  requireOneOf(CALL, 'record', record, [true, false]);
  requireOneOf(CALL, 'spectate', spectate, [true, false]);
  if (spectate && 'guest$' in peers) {
    throw new TypeError(
      `${CALL}: the host plays in seat 0, and cannot spectate. Give meetPeers spectate: true too`,
    );
  }
  requireWhole(CALL, 'spectators', spectators, 0);
  requireNonNegative(CALL, 'spectatorDelay', spectatorDelay);
  if (spectatorDelay > MAX_SPECTATOR_DELAY_MS) {
    fail(CALL, 'spectatorDelay', `at most ${MAX_SPECTATOR_DELAY_MS}`, spectatorDelay);
  }

  const messageBytes = MAX_REPORT_OVERHEAD_BYTES + maxStreamTicks(game.hz) * MAX_INPUT_BYTES;
  const limits = readLimits(CALL, options.limits, defaultLimits({ ...game, seats }, messageBytes));
  const identity: Identity = { id: game.id, version: game.version, driver: CALL };
  const given = { loop, peers, token, inputDelayTicks, rollbackTicks, timeout, record, limits };
  const derived = {
    gameSettings: 'guest$' in peers ? requireSettings(CALL, game, options.settings) : undefined,
    sentProfile: packProfile(CALL, options.profile),
    checkedProfile: requireProfile(CALL, game, options.profile, 'client'),
    // A spectator guesses nothing, and has no input to delay.
    ...(spectate && { inputDelayTicks: 0, rollbackTicks: 0 }),
    identity,
    seats,
    step: loop.step,
    connectionTimeout: timeout + CONNECTION_GRACE_MS,
  };
  return {
    ...given,
    ...readEasing(CALL, options),
    players,
    seed,
    reconnectWindow,
    spectate,
    spectators,
    spectatorDelay,
    ...derived,
  };
}

function requireBetween(name: string, value: number, min: number, max: number): void {
  if (!(Number.isInteger(value) && value >= min && value <= max)) {
    fail(CALL, name, `a whole number from ${min} to ${max}`, value);
  }
}
