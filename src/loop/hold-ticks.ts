import type { Commons } from './family';

const holdsByLoop = new WeakMap<Commons, Set<() => boolean>>();

/**
 * Keeps a loop's next tick waiting whenever `isHolding` says so, until the returned function is
 * called. It is a stall and not a pause: time builds up to `maxDelta`, and presses are kept.
 */
export function holdTicks(commons: Commons, isHolding: () => boolean): () => void {
  const holds = holdsByLoop.get(commons) ?? new Set();
  holdsByLoop.set(commons, holds);
  holds.add(isHolding);
  commons.held ??= () => {
    let held = false;
    // Each is asked, so that their timeouts run side by side.
    for (const hold of holds) held = hold() || held;
    return held;
  };
  return () => holds.delete(isHolding);
}
