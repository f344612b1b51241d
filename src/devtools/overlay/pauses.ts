import { Subject, type Subscription } from 'rxjs';
import type { Timeline } from '../../loop/core';

let overlayCount = 0;

/**
 * The timelines that one overlay has stopped, by a pause or by a scale of 0. The overlay pauses
 * under a reason of its own, so the game's pauses are left alone.
 */
export class Pauses {
  /** Emits a timeline just before the overlay resumes it. */
  readonly releasing$ = new Subject<Timeline>();
  readonly #reason = `overlay ${++overlayCount}`;
  /** The paused timelines, each with a subscription to its disposal. */
  readonly #paused = new Map<Timeline, Subscription>();
  /** The timelines that were scaled to 0, each with the scale that it had before. */
  readonly #zeroed = new Map<Timeline, { scale: number; watch: Subscription }>();

  /** The timelines that stand still because of the overlay. The game may have undone a scale of 0. */
  get stopped(): Timeline[] {
    const zeroed = [...this.#zeroed.keys()].filter(({ scale }) => scale === 0);
    return [...new Set([...this.#paused.keys(), ...zeroed])];
  }

  has(timeline: Timeline): boolean {
    return this.#paused.has(timeline);
  }

  hold(timeline: Timeline): void {
    if (this.has(timeline)) return;
    const watch = timeline.disposed$.subscribe(() => this.#paused.delete(timeline));
    if (watch.closed) return;
    this.#paused.set(timeline, watch);
    timeline.pause(this.#reason);
  }

  toggle(timeline: Timeline): void {
    if (this.has(timeline)) this.release(timeline);
    else this.hold(timeline);
  }

  /** Sets a timeline's scale. A scale of 0 is remembered, so that `releaseAll` can undo it. */
  setScale(timeline: Timeline, scale: number): void {
    if (scale === timeline.scale) return;
    this.#forgetScale(timeline);
    if (scale === 0) {
      const watch = timeline.disposed$.subscribe(() => this.#zeroed.delete(timeline));
      if (!watch.closed) this.#zeroed.set(timeline, { scale: timeline.scale, watch });
    }
    timeline.scale = scale;
  }

  releaseAll(): void {
    for (const [timeline, { scale }] of this.#zeroed) {
      this.#forgetScale(timeline);
      if (timeline.scale === 0) timeline.scale = scale;
    }
    for (const timeline of this.#paused.keys()) this.release(timeline);
  }

  release(timeline: Timeline): void {
    this.releasing$.next(timeline);
    this.#paused.get(timeline)?.unsubscribe();
    this.#paused.delete(timeline);
    timeline.resume(this.#reason);
  }

  #forgetScale(timeline: Timeline): void {
    this.#zeroed.get(timeline)?.watch.unsubscribe();
    this.#zeroed.delete(timeline);
  }
}
