import type { TimeSource } from '../core';

/**
 * Says how far a frame should blend between the two latest states of something that changes in
 * ticks. `interpolate` and `blendStates` both draw by it.
 */
export class TickBlend {
  readonly #time: TimeSource;
  /** The index of the tick that made the latest state, if a tick made it. */
  #madeIn: number | undefined;

  constructor(time: TimeSource) {
    this.#time = time;
  }

  /** Whether the timeline's latest tick made the latest state. */
  get isMoving(): boolean {
    return this.#madeIn === this.#time.tickIndex;
  }

  noteState(): void {
    this.#madeIn = this.#time.ticking ? this.#time.tickIndex : undefined;
  }

  /** A state from an earlier tick, or from outside any tick, is drawn as it is: at alpha 1. */
  alphaAt(frameAlpha: number): number {
    return this.isMoving ? frameAlpha : 1;
  }
}
