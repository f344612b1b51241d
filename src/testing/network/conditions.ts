import {
  fail,
  requireFinite,
  requireKnownOptions,
  requireNonNegative,
  requireOneOf,
  requirePositive,
} from '../../internal/validate';

/** The faults that a route applies to each message, in either direction. By default it has none. */
export interface Conditions {
  /**
   * Whether the connections that open from now on are like TCP, and so like a WebSocket. Nothing is
   * lost, doubled or overtaken. A message that `loss` or a partition hits is sent again, and holds
   * up all those behind it.
   */
  reliable?: boolean;
  /** How many milliseconds a reliable connection takes to send a lost message again; 200 by default. */
  resendDelay?: number;
  /**
   * The bytes a second that each connection carries each way; unlimited by default. Excess bytes
   * wait, and show in `buffered`.
   */
  bandwidth?: number;
  /** The one-way delay in milliseconds, which is half of a round trip. */
  latency?: number;
  /** The most milliseconds added to or taken from the latency. Messages still keep their order. */
  jitter?: number;
  /** The share of messages that are lost, from 0 to 1. */
  loss?: number;
  /** The share of messages that arrive twice, from 0 to 1. */
  duplication?: number;
  /** The share of messages that are delayed by up to 50 ms while later ones pass, from 0 to 1. */
  reordering?: number;
  /**
   * While this is true, every message and every close is lost, and no connection opens. A reliable
   * connection delivers them all once the partition has healed.
   */
  partitioned?: boolean;
  /** The milliseconds by which the near end's `now()` is ahead of the network's time. */
  clockOffset?: number;
  /** How fast the near end's clock gains on the network's time, in parts per million. */
  clockDrift?: number;
}

export const IDEAL_CONDITIONS: Required<Conditions> = {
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

/** Checks changes to some conditions, and returns the conditions that result. */
export function changeConditions(
  call: string,
  before: Required<Conditions>,
  changes: Conditions,
): Required<Conditions> {
  requireKnownOptions(call, changes, Object.keys(IDEAL_CONDITIONS) as (keyof Conditions)[]);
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
