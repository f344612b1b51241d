import { type Line, offsetAt } from './clock-fit';

/** A correction takes this many milliseconds, so that it is over before the next sample. */
const SPREAD = 400;
/** It takes longer if time would otherwise lose more than this share of its speed. */
const MAX_BRAKE = 0.9;

/** Time that follows a changing estimate without a jump, and never goes back. */
export class ClockSlew {
  #line: Line | undefined;
  /** How far ahead of the line it was when that was set, and when it will have met it. */
  #lead = 0;
  #from = 0;
  #span = SPREAD;
  #latest = -Infinity;

  /** The first line holds at once. */
  aim(line: Line, local: number): void {
    if (this.#line) this.#lead = this.read(local) - local - offsetAt(line, local);
    this.#line = line;
    this.#from = local;
    this.#span = Math.max(SPREAD, this.#lead / MAX_BRAKE);
  }

  read(local: number): number {
    if (!this.#line) return local;
    const left = Math.max(1 - Math.abs(local - this.#from) / this.#span, 0);
    const time = local + offsetAt(this.#line, local) + this.#lead * left;
    // Rounding could still take it back, and so could a local clock that is set.
    return (this.#latest = Math.max(this.#latest, time));
  }
}
