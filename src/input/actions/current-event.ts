// One press has many listeners, and the actions may be the last. When an earlier listener rebinds
// an action or resumes the game, the actions must recognise that press as it reaches them.

import type { ControlEvent } from '../controls';

/** Enough of a DOM event or a control event to recognise it. */
export type EventMark = Pick<ControlEvent, 'timeStamp'>;

/** Set only during a call to `dispatchAsCurrent`. */
let dispatching: EventMark | undefined;

/** Makes `event` the current event while `dispatch` runs. A worker has no `window.event`. */
export function dispatchAsCurrent(event: EventMark, dispatch: () => void): void {
  const outer = dispatching;
  dispatching = event;
  try {
    dispatch();
  } finally {
    dispatching = outer;
  }
}

/** Marks the event whose listeners are running, if there is one. */
export function markCurrentEvent(): EventMark | undefined {
  const domEvent = (globalThis as { event?: Event }).event;
  return dispatching ?? (domEvent ? { timeStamp: domEvent.timeStamp } : undefined);
}

/** Whether `event` is the marked event, or was made from it. */
export function isMarked(event: EventMark, mark: EventMark | undefined): boolean {
  return event === mark || (event.timeStamp !== undefined && event.timeStamp === mark?.timeStamp);
}
