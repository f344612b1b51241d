import type { LoopRunner } from '../../loop/core';

/**
 * Adds a hold that may ask whether the loop's other holds keep the next tick waiting. Add it before
 * the game is built, so that the loop asks it first. Returns a function that removes it.
 */
export function addFirstHold(
  { holds }: LoopRunner,
  hold: (isHeldByOthers: () => boolean) => string | undefined,
): () => void {
  let isAsking = false;
  const isHeldByOthers = (): boolean => {
    isAsking = true;
    const reason = holds.reason();
    isAsking = false;
    return reason !== undefined;
  };
  return holds.add(() => (isAsking ? undefined : hold(isHeldByOthers)));
}
