import { noop, Subscription } from 'rxjs';
import { type Loop, loopOf } from '../../loop/core';
import type { RenderFrame } from '../../time/frames';

/**
 * The most that one frame counts towards a timeout. A local stall is not the other end's silence.
 */
const MAX_FRAME_DELTA_MS = 500;

// These hooks ignore the loop's errors, which the driver's own slot reports.

/** Calls `receive` in each frame before its ticks, paused or not, with the time for timeouts. */
export function beforeFrameTicks(loop: Loop, receive: (delta: number) => void): Subscription {
  return loop.real.ticks({ name: 'network', phase: 'input' }).subscribe({
    next: ({ delta }) => receive(Math.min(delta, MAX_FRAME_DELTA_MS)),
    error: noop,
  });
}

/** Calls `send` in each frame after its ticks, paused or not, before anything is blended. */
export function afterFrameTicks(loop: Loop, send: (frame: RenderFrame) => void): Subscription {
  const frames = loop.frames({ name: 'network', phase: 'blend', order: -1 });
  return frames.subscribe({ next: send, error: noop });
}

const factorsByLoop = /* @__PURE__ */ new WeakMap<Loop, Set<() => number>>();

/** Multiplies the loop's speed by `factor`, which is read once a frame. */
export function steerLoop(loop: Loop, factor: () => number): Subscription {
  const factors = factorsByLoop.get(loop) ?? new Set();
  factorsByLoop.set(loop, factors.add(factor));
  loopOf(loop).pacing ??= () => {
    let product = 1;
    for (const each of factors) product *= each();
    return product;
  };
  return new Subscription(() => factors.delete(factor));
}

/** Whether a loop is listening to its clock. */
export function isStarted(loop: Loop): boolean {
  return loopOf(loop).connection !== undefined;
}
