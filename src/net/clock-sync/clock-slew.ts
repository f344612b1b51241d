import { offsetAt, type OffsetLine } from './clock-fit';

/** The usual length of a correction, which is short enough to end before the next sample. */
const MIN_SLEW_MS = 400;
/** The largest share of its speed that time may lose. A correction is stretched to respect this. */
const MAX_SLOWDOWN = 0.9;

/** Time that follows a changing estimate without a jump, and never goes back. */
export class ClockSlew {
  #line: OffsetLine | undefined;
  /**
   * How far the output was ahead of the line when the line was set. The lead fades linearly to 0.
   */
  #leadMs = 0;
  #startedAt = 0;
  #durationMs = MIN_SLEW_MS;
  #latest = -Infinity;

  /** Starts to move towards a new estimate. The first estimate applies at once. */
  setTarget(line: OffsetLine, local: number): void {
    if (this.#line) this.#leadMs = this.read(local) - local - offsetAt(line, local);
    this.#line = line;
    this.#startedAt = local;
    this.#durationMs = Math.max(MIN_SLEW_MS, this.#leadMs / MAX_SLOWDOWN);
  }

  read(local: number): number {
    if (!this.#line) return local;
    const left = Math.max(1 - Math.abs(local - this.#startedAt) / this.#durationMs, 0);
    const time = local + offsetAt(this.#line, local) + this.#leadMs * left;
    // Rounding, or a local clock that is set back, could otherwise make the time go back.
    return (this.#latest = Math.max(this.#latest, time));
  }
}
