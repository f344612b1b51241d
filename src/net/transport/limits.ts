import { fail, requireKnownOptions, requireObject } from '../../internal/validate';
import { NetError } from './net-error';

/** The limits on one connection. `Infinity` lifts a limit. */
export interface ConnectionLimits {
  /** The longest message that is taken, in bytes. */
  messageBytes: number;
  /** The most messages that are taken in a second. Five seconds' worth may come at once. */
  messageRate: number;
  /**
   * The most bytes that may wait to be sent. While more are waiting, nothing is added. A connection
   * whose buffer stays full is dropped.
   */
  sendBuffer: number;
}

/** The limits that a room, or a hosting peer, puts on its guests. `Infinity` lifts a limit. */
export interface MatchLimits extends ConnectionLimits {
  /** The most connections that have no seat yet. A further connection evicts the oldest. */
  unseated: number;
}

/**
 * Limits that no honest guest of a game comes near. A guest sends one message a tick, at up to 110%
 * of the tick rate. It also sends at most 185 other messages a second: heartbeats, pings, and
 * requests for a snapshot's chunks. Its commands take up to 30 messages a second.
 */
export function defaultLimits(
  { hz, seats }: { readonly hz: number; readonly seats: number },
  messageBytes: number,
): MatchLimits {
  const messageRate = 2 * Math.ceil(hz) + 200;
  return { messageBytes, messageRate, sendBuffer: 2 ** 18, unseated: seats + 32 };
}

/** Checks a user's limits, and fills in the defaults. */
export function readLimits<All extends Record<keyof All, number>>(
  call: string,
  given: Partial<All> = {},
  defaults: All,
): All {
  const names = Object.keys(defaults) as (keyof All & string)[];
  requireObject(call, 'limits', given);
  requireKnownOptions<Partial<All>>(`${call}: limits`, given, names);
  const limits = { ...defaults };
  for (const name of names) {
    const value = (limits[name] = given[name] ?? defaults[name]);
    if (value === Infinity || (Number.isInteger(value) && value > 0)) continue;
    fail(call, `limits.${name}`, 'a whole number from 1 up, or Infinity', value);
  }
  return limits;
}

/** An error such as `a message is too long (the limit messageBytes is 4096)`. */
export function limitError(what: string, name: string, value: number): NetError {
  return new NetError('limit', `${what} (the limit ${name} is ${value})`);
}

const retryableErrors = /* @__PURE__ */ new WeakSet<NetError>();

/**
 * `limitError` for a limit that other clients have filled. A match that is refused this way
 * retries.
 */
export function retryableLimitError(what: string, name: string, value: number): NetError {
  return markRetryable(limitError(what, name, value));
}

/** Marks a refusal as temporary, so that another attempt is worth making. */
export function markRetryable(error: NetError): NetError {
  retryableErrors.add(error);
  return error;
}

export function isRetryable(error: NetError): boolean {
  return retryableErrors.has(error);
}

export function isLimitError(error: unknown): error is NetError {
  return error instanceof NetError && error.fault === 'limit';
}
