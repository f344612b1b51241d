/** Says why the loop's next tick has to wait, or gives undefined if it need not. */
export type TickHold = () => string | undefined;

/**
 * The conditions that keep a loop's next tick waiting. A hold is a stall and not a pause: time
 * builds up to `maxDelta`, and presses are kept.
 */
export class TickHolds {
  readonly #holds = new Set<TickHold>();

  /** Asks `hold` before each tick, until the returned function is called. */
  add(hold: TickHold): () => void {
    this.#holds.add(hold);
    return () => this.#holds.delete(hold);
  }

  /** The first hold's reason to wait, if any has one. */
  reason(): string | undefined {
    if (!this.#holds.size) return undefined;
    let first: string | undefined;
    // Every hold is asked, so that their timeouts run side by side.
    for (const hold of this.#holds) {
      const reason = hold();
      first ??= reason;
    }
    return first;
  }
}
