/** The weight of one message in the average. */
const WEIGHT = 0.1;
/** A peer that is ahead by more ticks than this slows, by so much for each, up to a limit. */
const TOLERATED = 0.75;
const GAIN = 0.025;
const MAX_BRAKE = 0.1;
/** No `rollbackTicks` and `inputDelayTicks` let a peer lead by more ticks. */
const MAX_LEAD = 1000;

/**
 * How many ticks one peer is ahead of another. Each sees the other's tick a trip late, and so finds
 * itself ahead by that much more. Half the difference of the two findings leaves the trip out.
 */
export class Advantage {
  /** Our finding. */
  lead = 0;
  #theirLead = 0;

  get ticks(): number {
    return (this.lead - this.#theirLead) / 2;
  }

  measure(ours: number, theirs: { readonly tick: number; readonly lead: number }): void {
    const bound = (ticks: number): number => Math.min(Math.max(ticks, -MAX_LEAD), MAX_LEAD);
    this.lead += (bound(ours - theirs.tick) - this.lead) * WEIGHT;
    this.#theirLead = bound(theirs.lead);
  }

  reset(): void {
    this.lead = this.#theirLead = 0;
  }
}

/** The factor on the loop's scale for a peer with that advantage. */
export function brakeFor(advantage: number): number {
  return 1 - Math.min(Math.max(advantage - TOLERATED, 0) * GAIN, MAX_BRAKE);
}
