import { TOLERANCE_MS } from '../../time/frames';
import type { Commons } from './tick-group';

/** When an event from outside happened, as far as the loop can tell. */
export interface Arrival {
  /** -Infinity if it has none. */
  readonly stamp: number;
  /** The first clock reading after it arrived. It cannot have happened later than that. */
  readonly latest: { readonly value: number };
}

export function arrive(commons: Commons, stamp: unknown): Arrival {
  return {
    stamp: typeof stamp === 'number' && !Number.isNaN(stamp) ? stamp : -Infinity,
    latest: (commons.next ??= { value: Infinity }),
  };
}

/** Whether an event belongs to the tick that fell due at `timestamp`, or to an earlier one. */
export function isDue(commons: Commons, { stamp, latest }: Arrival, timestamp: number): boolean {
  const clockWentBack = commons.now < latest.value && latest.value < Infinity;
  const isReached = Math.min(stamp, latest.value) <= timestamp + TOLERANCE_MS;
  return isReached || clockWentBack || !!commons.forced;
}
