import type { Observable } from 'rxjs';

/** A reading of a monotonic clock in milliseconds, once per frame. Any such stream can drive a loop. */
export type Clock = Observable<number>;

/** One advance of time, in milliseconds. A frame is never reused or changed, so you may keep it. */
export interface Frame {
  /** Counts from 0, without gaps. */
  readonly index: number;
  /** The sum of all deltas so far, this one included, free of rounding drift. */
  readonly time: number;
  readonly delta: number;
  readonly deltaSeconds: number;
  /** The clock's reading, or when a tick fell due. Use it to place input, and never in game rules. */
  readonly timestamp: number;
}

/** One simulation step. */
export type Tick = Frame;

/** A frame to draw, `alpha` (0 to 1) of the way from the previous tick to the latest. */
export interface RenderFrame extends Frame {
  readonly alpha: number;
}

/**
 * How close two instants must be to count as one, in milliseconds. This is above the float error of
 * a clock that counts from 1970, and below what any browser's clock resolves.
 */
export const TOLERANCE_MS = 0.001;
