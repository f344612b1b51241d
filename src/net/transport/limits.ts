import { fail, requireKnownOptions, requireObject } from '../../internal/validate';
import { NetError } from './net-error';

/** What one connection may cost. `Infinity` lifts a limit. */
export interface ConnectionLimits {
  /** The longest message that is taken, in bytes. */
  messageBytes: number;
  /** The most messages that are taken in a second. Five seconds' worth may come at once. */
  messageRate: number;
  /** With more bytes than this waiting to leave, nothing is added. If that lasts, it is dropped. */
  sendBuffer: number;
}

/** What a room, or a peer that hosts, allows its guests. `Infinity` lifts a limit. */
export interface MatchLimits extends ConnectionLimits {
  /** The most connections that have no seat yet. One more puts out the oldest. */
  unseated: number;
}

/**
 * Limits that no honest guest of a game comes near. In a second it sends a message a tick, at up to
 * 110% of the pace, and at most 185 others: heartbeats, pings, and requests for a snapshot's pieces.
 */
export function defaultLimits(
  { hz, seats }: { readonly hz: number; readonly seats: number },
  messageBytes: number,
): MatchLimits {
  const messageRate = 2 * Math.ceil(hz) + 200;
  return { messageBytes, messageRate, sendBuffer: 2 ** 18, unseated: seats + 32 };
}

/** Checks a user's limits, and fills in the others. */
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
export function pastLimit(what: string, name: string, value: number): NetError {
  return new NetError('limit', `${what} (the limit ${name} is ${value})`);
}

const retryableErrors = /* @__PURE__ */ new WeakSet<NetError>();

/** `pastLimit` for a limit that others have filled. A match that it refuses tries again. */
export function passingLimit(what: string, name: string, value: number): NetError {
  return markPassing(pastLimit(what, name, value));
}

/** Marks a refusal as one that another attempt may not meet. */
export function markPassing(error: NetError): NetError {
  retryableErrors.add(error);
  return error;
}

export function mayPass(error: NetError): boolean {
  return retryableErrors.has(error);
}

export function isPastLimit(error: unknown): error is NetError {
  return error instanceof NetError && error.fault === 'limit';
}
