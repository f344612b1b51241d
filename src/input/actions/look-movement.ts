import { isHalted, type TimelineNode } from '../../loop/core';
import type { ActionTracker } from './action-tracker';
import { addDistances, type ControlValues } from './analog';
import type { ControlQueue } from './control-queue';
import type { PauseGate } from './pause-gate';
import type { TickActions } from './tick-actions';

/**
 * Says how far the mouse has moved for each timeline's looks: in a tick, and since the latest tick.
 *
 * A pause may begin between two ticks, when frames have shown movement that no tick has taken.
 * Dropping that movement would turn the camera back on resuming. So it is **carried** over the
 * pause, and each paused timeline gets it in its next tick. Movement is carried in the same way
 * over a stop of the loop, and past the disposal of the actions.
 *
 *     MouseX   -1-1-1-1---------9---------
 *     world    -----|---pause-----resume-|
 *     look     -----3--------------------1
 */
export class LookMovement {
  readonly #tracker: ActionTracker;
  readonly #queue: ControlQueue;
  readonly #gate: PauseGate;
  /** The carried movement that waits for each timeline's next tick. */
  readonly #waiting = new Map<TimelineNode, ControlValues>();
  /** The carried movement that each timeline gets in the latest tick. */
  readonly #due = new Map<TimelineNode, ControlValues>();
  /** For each timeline, the earliest epoch whose movement has not been carried. */
  readonly #firstEpochs = new WeakMap<TimelineNode, number>();
  /** Whether the movement from before a stop has been carried. What has come since is dropped. */
  #isStopped = false;

  constructor(tracker: ActionTracker, queue: ControlQueue, gate: PauseGate) {
    this.#tracker = tracker;
    this.#queue = queue;
    this.#gate = gate;
  }

  /** The movement of the running tick, for a reader that gets no presses before `firstEpoch`. */
  inTick(input: TickActions, reader: TimelineNode, firstEpoch: number): ControlValues {
    const fresh = input.distancesFrom(Math.max(firstEpoch, this.#firstEpochs.get(reader) ?? 0));
    return addDistances(fresh, this.#due.get(reader));
  }

  /** The movement that has arrived for a reader's next ticks. */
  ahead(reader: TimelineNode): ControlValues {
    if (this.#isStopped || isHalted(reader)) return addDistances(this.#waiting.get(reader));
    return this.#untaken(reader);
  }

  /** Whether a reader's movement in the running tick differs from that tick's own. */
  isCarriedTo(input: TickActions, reader: TimelineNode): boolean {
    // A slow frame spreads its events over several ticks, but the first has had all that was carried.
    return this.#due.has(reader) || input.hasChangeBefore(this.#firstEpochs.get(reader) ?? 0);
  }

  /** Carries the movement of each timeline that this pause has just stopped. */
  notePauseOutsideTick(paused: TimelineNode): void {
    if (!paused.parent || !isHalted(paused.parent)) this.#carry(paused);
  }

  /** Carries the movement of every running timeline, and no later movement until `noteStart`. */
  noteStop(root: TimelineNode): void {
    if (!root.paused) this.#carry(root);
    this.#isStopped = true;
  }

  noteStart(): void {
    this.#isStopped = false;
  }

  /** Keeps the running tick's movement for a timeline and those below it, when the input ends. */
  keepInTick(timeline: TimelineNode, distancesOf: (reader: TimelineNode) => ControlValues): void {
    if (!timeline.ticked) return;
    const distances = distancesOf(timeline);
    if (distances.size) this.#due.set(timeline, distances);
    for (const child of timeline.children) this.keepInTick(child, distancesOf);
  }

  startTick(): void {
    if (this.#due.size) this.#due.clear();
    if (!this.#waiting.size) return;
    for (const [timeline, distances] of this.#waiting) {
      if (timeline.ticked) this.#due.set(timeline, distances);
      if (timeline.ticked || timeline.lifetime.closeReason) this.#waiting.delete(timeline);
    }
  }

  #carry(top: TimelineNode): void {
    const hasLook = [...this.#tracker.bindings.values()].some(({ kind }) => kind === 'look');
    if (!hasLook || this.#isStopped) return;
    const nextEpoch = this.#gate.startEpoch();
    const carry = (timeline: TimelineNode): void => {
      const distances = this.#untaken(timeline);
      if (distances.size) this.#waiting.set(timeline, distances);
      this.#firstEpochs.set(timeline, nextEpoch);
      for (const child of timeline.children) if (!child.paused) carry(child);
    };
    carry(top);
  }

  /** The movement that no tick of a reader has taken, whether or not it is carried. */
  #untaken(reader: TimelineNode): ControlValues {
    const carriedUntil = this.#firstEpochs.get(reader) ?? 0;
    const firstEpoch = Math.max(this.#gate.firstEpochOf(reader), carriedUntil);
    const fresh = this.#tracker.distancesAfter(this.#queue.waiting, firstEpoch);
    return addDistances(fresh, this.#waiting.get(reader));
  }
}
