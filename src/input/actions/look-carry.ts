import type { TimelineNode } from '../../loop/core';
import { addDistances, type ControlValues } from './analog';

/**
 * Carries the mouse's last movement over a pause that begins between two ticks. Frames have shown
 * that movement, and no tick has taken it, so dropping it would turn the camera back on resuming.
 * Each paused timeline gets it in its next tick, for its looks alone.
 *
 *     MouseX   -1-1-1-1---------9---------
 *     world    -----|---pause-----resume-|
 *     look     -----3--------------------1
 */
export class LookCarry {
  /** The movement that waits for each timeline's next tick. */
  readonly #waiting = new Map<TimelineNode, ControlValues>();
  /** The movement that each timeline gets in the latest tick. */
  readonly #due = new Map<TimelineNode, ControlValues>();
  readonly #firstEpochs = new WeakMap<TimelineNode, number>();

  /** @param nextEpoch - The first epoch whose movement is not among these distances. */
  add(timeline: TimelineNode, distances: ControlValues, nextEpoch: number): void {
    this.#waiting.set(timeline, addDistances(distances, this.#waiting.get(timeline)));
    this.#firstEpochs.set(timeline, nextEpoch);
  }

  /** The earliest epoch whose movement a timeline has not been given here. */
  firstEpochOf(timeline: TimelineNode): number {
    return this.#firstEpochs.get(timeline) ?? 0;
  }

  waitingFor(timeline: TimelineNode): ControlValues | undefined {
    return this.#waiting.get(timeline);
  }

  dueTo(timeline: TimelineNode): ControlValues | undefined {
    return this.#due.get(timeline);
  }

  startTick(): void {
    if (this.#due.size) this.#due.clear();
    if (!this.#waiting.size) return;
    for (const [timeline, distances] of this.#waiting) {
      if (timeline.ticked) this.#due.set(timeline, distances);
      if (timeline.ticked || timeline.lifetime.closeReason) this.#waiting.delete(timeline);
    }
  }

  clear(): void {
    this.#waiting.clear();
    this.#due.clear();
  }
}
