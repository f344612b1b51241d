import { override } from '../../internal/util';
import type { FrameRequester } from './engine-types';

/** A timestamp this far from the wall clock is taken to have another origin, and is not used. */
const MAX_TIMESTAMP_SKEW_MS = 100;

/**
 * The time of each of an engine's frames. It is the frame's timestamp wherever there is one, since
 * timestamps are evenly spaced and `performance.now()` runs late by an uneven few milliseconds.
 */
export class FrameTime {
  #latest = -Infinity;
  #requester: FrameRequester | null = null;
  #requesterTimestamp: number | undefined;
  #unwatch: (() => void) | undefined;

  /**
   * The time of the frame that is about to begin. It is never less than the one before.
   *
   * @param timestamp - What Babylon's render loop was called with.
   */
  read(timestamp: number | undefined, requester: FrameRequester | null): number {
    const stamp = timestamp ?? this.#requesterTimestamp ?? NaN;
    this.#requesterTimestamp = undefined;
    if (requester !== this.#requester) this.watch(requester);

    const now = performance.now();
    const isUsable = stamp > this.#latest && Math.abs(now - stamp) < MAX_TIMESTAMP_SKEW_MS;
    return (this.#latest = isUsable ? stamp : Math.max(now, this.#latest));
  }

  /**
   * Listens in on a requester's frames, in place of the previous requester's. In WebXR, Babylon
   * gives the headset's timestamp to `renderFunction`, and does not pass it on to the render loop.
   */
  watch(requester: FrameRequester | null): void {
    this.#unwatch?.();
    this.#unwatch = undefined;
    this.#requester = requester;
    const render = requester?.renderFunction;
    if (!render) return;

    const value: typeof render = (timestamp, ...rest) => {
      this.#requesterTimestamp = timestamp;
      render(timestamp, ...rest);
    };
    this.#unwatch = override(requester, 'renderFunction', { value });
  }
}
