import type { Timeline } from '../loop';

let made = 0;

/** One overlay's pauses. They have a reason of their own, so the game's are left alone. */
export class Pauses {
  readonly #reason = `overlay ${++made}`;
  readonly #held = new Map<Timeline, { unsubscribe(): void }>();

  has(timeline: Timeline): boolean {
    return this.#held.has(timeline);
  }

  hold(timeline: Timeline): void {
    if (this.has(timeline)) return;
    const watch = timeline.disposed$.subscribe(() => this.#held.delete(timeline));
    if (watch.closed) return;
    this.#held.set(timeline, watch);
    timeline.pause(this.#reason);
  }

  toggle(timeline: Timeline): void {
    if (this.has(timeline)) this.#release(timeline);
    else this.hold(timeline);
  }

  releaseAll(): void {
    for (const timeline of this.#held.keys()) this.#release(timeline);
  }

  #release(timeline: Timeline): void {
    this.#held.get(timeline)?.unsubscribe();
    this.#held.delete(timeline);
    timeline.resume(this.#reason);
  }
}
