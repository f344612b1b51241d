import type { LoopObserver, LoopObservers } from './observers';

/**
 * Reports the slots inside a simulation to a loop's observers, as systems, until the returned
 * function is called. `inner` is observed only while one of those observers follows systems.
 * The loop's arranger, if it has one, arranges the systems too.
 */
export function relaySystems(inner: LoopObservers, outer: LoopObservers): () => void {
  /** The observers that heard the running system start, and so are to hear it end. */
  let hearing: readonly LoopObserver[] = [];
  const relay: LoopObserver = {
    slotStarted: (name, stage) => outer.notify('systemStarted', name, stage, (hearing = outer.all)),
    slotEnded: () => outer.notify('systemEnded', undefined, undefined, hearing),
  };
  let stop: (() => void) | undefined;
  const update = (): void => {
    stop?.();
    const isFollowed = outer.all.some((each) => 'systemStarted' in each || 'systemEnded' in each);
    stop = isFollowed ? inner.add(relay) : undefined;
  };
  update();
  inner.arranger = outer.arranger;
  outer.changeListeners.add(update);
  return () => {
    outer.changeListeners.delete(update);
    stop?.();
  };
}
