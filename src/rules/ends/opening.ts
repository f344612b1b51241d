import type { Branches } from '../../internal/cells';

/**
 * For an operator that follows one stream with another. If the first ends while it is still being
 * subscribed, its teardown is not in place yet, and the second has to wait for that.
 *
 * Returns a function that opens the branch, and a function that runs an action once that call is
 * over.
 */
export function trackOpening(
  branches: Branches<[]>,
): [open: () => void, afterOpening: (action: () => void) => void] {
  let waiting: (() => void)[] | undefined;
  const open = (): void => {
    const actions: (() => void)[] = (waiting = []);
    branches.open();
    waiting = undefined;
    for (const action of actions) action();
  };
  return [open, (action) => (waiting ? void waiting.push(action) : action())];
}
