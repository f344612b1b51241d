import { type OffsetLine, offsetAt } from './clock-fit';

/** A correction takes this many milliseconds, so that it is over before the next sample. */
const MIN_SLEW_MS = 400;
/** It takes longer if time would otherwise lose more than this share of its speed. */
const MAX_SLOWDOWN = 0.9;

/** Time that follows a changing estimate without a jump, and never goes back. */
export class ClockSlew {
  #line: OffsetLine | undefined;
  /** How far ahead of the line it was when that was set, and when it will have met it. */
  #leadMs = 0;
  #startedAt = 0;
  #durationMs = MIN_SLEW_MS;
  #latest = -Infinity;

  /** The first line holds at once. */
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
    // Rounding could still take it back, and so could a local clock that is set.
    return (this.#latest = Math.max(this.#latest, time));
  }
}
