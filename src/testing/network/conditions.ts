import {
  fail,
  requireFinite,
  requireKnownOptions,
  requireNonNegative,
  requireOneOf,
  requirePositive,
} from '../../internal/validate';
import type { Conditions } from './network-types';

export const IDEAL: Required<Conditions> = {
  reliable: false,
  resendDelay: 200,
  bandwidth: Infinity,
  latency: 0,
  jitter: 0,
  loss: 0,
  duplication: 0,
  reordering: 0,
  partitioned: false,
  clockOffset: 0,
  clockDrift: 0,
};

/** Checks some changes, and gives the conditions after them. */
export function changeConditions(
  call: string,
  before: Required<Conditions>,
  changes: Conditions,
): Required<Conditions> {
  requireKnownOptions(call, changes, Object.keys(IDEAL) as (keyof Conditions)[]);
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  const next: Required<Conditions> = { ...before, ...Object.fromEntries(given) };
  requireOneOf(call, 'reliable', next.reliable, [true, false]);
  requireNonNegative(call, 'resendDelay', next.resendDelay);
  if (next.bandwidth !== Infinity) requirePositive(call, 'bandwidth', next.bandwidth);
  requireNonNegative(call, 'latency', next.latency);
  requireNonNegative(call, 'jitter', next.jitter);
  for (const name of ['loss', 'duplication', 'reordering'] as const) {
    const share = next[name];
    if (!(Number.isFinite(share) && share >= 0 && share <= 1)) {
      fail(call, name, 'a number from 0 to 1', share);
    }
  }
  requireOneOf(call, 'partitioned', next.partitioned, [true, false]);
  requireFinite(call, 'clockOffset', next.clockOffset);
  if (!(Number.isFinite(next.clockDrift) && next.clockDrift > -1e6)) {
    fail(call, 'clockDrift', 'a finite number above -1000000', next.clockDrift);
  }
  return next;
}
