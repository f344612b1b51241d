import type { LoopRunner, TimelineNode } from '../../loop/core';
import { RECORDED_HOLD, TOOL_PAUSE } from '../player';

/**
 * Takes the pauses that a page's own overlay or `pauseOnBlur` makes while a recording plays. Such a
 * pause suspends the playing, but the game must not hear of it, or it would leave the recording.
 */
export class PagePauses {
  readonly #pauses: { readonly timeline: TimelineNode; readonly reason: string }[] = [];
  readonly #stops: readonly (() => void)[];

  constructor({ observers, holds }: LoopRunner) {
    this.#stops = [
      observers.add({
        speedChanged: (timeline, reason) => this.#take(timeline as TimelineNode, reason),
      }),
      // The overlay's Step would add a tick that the recording lacks.
      holds.add(() => (this.isPaused ? RECORDED_HOLD : undefined)),
    ];
  }

  get isPaused(): boolean {
    return this.#pauses.some(({ timeline }) => !timeline.lifetime.closeReason);
  }

  /** Stops taking pauses, and gives the game those that are still in force. */
  release(): void {
    for (const stop of this.#stops) stop();
    for (const { timeline, reason } of this.#pauses.splice(0)) timeline.setPaused(reason, true);
  }

  /** An observer hears of a change before `rate$` does, so a pause can still be undone here. */
  #take(timeline: TimelineNode, reason: string | undefined): void {
    if (reason === undefined || !TOOL_PAUSE.test(reason)) return;
    const pauses = this.#pauses;
    const index = pauses.findIndex((each) => each.timeline === timeline && each.reason === reason);
    if (index >= 0) pauses.splice(index, 1);
    if (timeline.pauseReasons?.delete(reason)) pauses.push({ timeline, reason });
  }
}
