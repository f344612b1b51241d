/** The weight of one message in the average. */
const SMOOTHING_WEIGHT = 0.1;
/** A peer that is further ahead than this slows down, in proportion and up to a limit. */
const TOLERATED_TICKS = 0.75;
const SLOWDOWN_PER_TICK = 0.025;
const MAX_SLOWDOWN = 0.1;
/** No `rollbackTicks` and `inputDelayTicks` let a peer lead by more ticks. */
const MAX_LEAD_TICKS = 1000;

/**
 * Measures how many ticks one peer is ahead of another. Each peer sees the other's tick one trip
 * late, and so overestimates its own lead by that trip. Half the difference of the two leads
 * cancels the trip out.
 */
export class TimeSync {
  /** The average of the local tick less the remote tick, as this peer sees them. */
  lead = 0;
  #remoteLead = 0;

  get advantageTicks(): number {
    return (this.lead - this.#remoteLead) / 2;
  }

  measure(localTick: number, remote: { readonly tick: number; readonly lead: number }): void {
    const clamp = (ticks: number): number =>
      Math.min(Math.max(ticks, -MAX_LEAD_TICKS), MAX_LEAD_TICKS);
    this.lead += (clamp(localTick - remote.tick) - this.lead) * SMOOTHING_WEIGHT;
    this.#remoteLead = clamp(remote.lead);
  }

  reset(): void {
    this.lead = this.#remoteLead = 0;
  }
}

/** Returns the factor on the loop's speed for a peer that is so many ticks ahead. */
export function speedFactorFor(advantage: number): number {
  return 1 - Math.min(Math.max(advantage - TOLERATED_TICKS, 0) * SLOWDOWN_PER_TICK, MAX_SLOWDOWN);
}
