import { requireFinite } from '../../internal/validate';
import type { Frame, RenderFrame } from './frame';

export type SavedCounter = readonly [
  index: number,
  time: number,
  delta: number,
  timestamp: number,
  remainder: number,
];

/**
 * Numbers the advances of one stream of time and adds them up. A `Frame` object is made only on
 * request.
 */
export class FrameCounter {
  index = -1;
  time = 0;
  delta = 0;
  timestamp = -Infinity;
  /** The error that rounding has left out of `time` so far (Kahan summation). */
  remainder = 0;

  add(delta: number, timestamp: number): this {
    const amount = delta + this.remainder;
    const time = this.time + amount;
    this.remainder = amount - (time - this.time);
    this.index++;
    this.time = time;
    this.delta = delta;
    this.timestamp = timestamp;
    return this;
  }

  /**
   * Adds the time since the clock's previous reading: 0 for the first reading, or one that goes
   * back.
   */
  read(reading: number): this {
    requireFinite('clock', 'reading', reading);
    return this.add(
      this.index < 0 || reading < this.timestamp ? 0 : reading - this.timestamp,
      reading,
    );
  }

  /** Adds one of a series of equal steps, whose sum is an exact product. */
  step(step: number, timestamp: number): void {
    this.time = (++this.index + 1) * step;
    this.delta = step;
    this.timestamp = timestamp;
  }

  frame(): Frame {
    const { index, time, delta, timestamp } = this;
    return { index, time, delta, deltaSeconds: delta / 1000, timestamp };
  }

  renderFrame(alpha: number): RenderFrame {
    const { index, time, delta, timestamp } = this;
    return { index, time, delta, deltaSeconds: delta / 1000, timestamp, alpha };
  }
}

export function saveCounter({
  index,
  time,
  delta,
  timestamp,
  remainder,
}: FrameCounter): SavedCounter {
  return [index, time, delta, timestamp, remainder];
}

export function restoreCounter(counter: FrameCounter, saved: SavedCounter): void {
  [counter.index, counter.time, counter.delta, counter.timestamp, counter.remainder] = saved;
}
