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
import type { Simulation } from '../../sim/definition';
import { createSeed, type Identity } from '../session';
import { type PoseGap, readEasing } from '../smoothing';
import { type MatchLimits, readLimits, defaultLimits } from '../transport';
import { longestRun } from './input-queue';
import { MAX_PEERS } from './peer-protocol';
import type { RollbackOptions } from './rollback-types';

export interface RollbackSettings extends Required<Omit<RollbackOptions, 'token'>> {
  readonly token: string | null | undefined;
  readonly snap: PoseGap;
  readonly limits: MatchLimits;
  readonly identity: Identity;
  /** How many of the game's seats peers can take. */
  readonly seats: number;
  readonly step: number;
  /** How long a connection may be silent. It outlasts `timeout`, since making another is slow. */
  readonly linkTimeout: number;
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
] as const;
/** The most ticks of delay, and of prediction. */
const MAX_TICKS = 60;
/** The most bytes that a report has for one input, and for all but its inputs. */
const INPUT_BYTES = 1 + 64;
const REPORT_BYTES = 4096;

/** Checks the options, and fills in the defaults. */
export function readRollbackOptions(
  game: Pick<Simulation<unknown, unknown>, 'id' | 'version' | 'seats' | 'hz'>,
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
  const { token } = options;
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

  const messageBytes = REPORT_BYTES + longestRun(game.hz) * INPUT_BYTES;
  const limits = readLimits(CALL, options.limits, defaultLimits({ ...game, seats }, messageBytes));
  const identity: Identity = { id: game.id, version: game.version, driver: CALL };
  const given = { loop, peers, token, inputDelayTicks, rollbackTicks, timeout, record, limits };
  const derived = { identity, seats, step: loop.step, linkTimeout: timeout + 3000 };
  return { ...given, ...readEasing(CALL, options), players, seed, reconnectWindow, ...derived };
}

function requireBetween(name: string, value: number, least: number, most: number): void {
  if (!(Number.isInteger(value) && value >= least && value <= most)) {
    fail(CALL, name, `a whole number from ${least} to ${most}`, value);
  }
}
