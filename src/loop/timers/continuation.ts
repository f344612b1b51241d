// A tween or a script's step seldom ends exactly on a tick. These functions hand the time that is
// left over to whatever starts at that end.
import { tryOrReport } from '../../internal/emitter';
import type { TickGroup, TimelineNode } from '../core';

/** What moves a tween on. */
export type Advance = 'frames' | 'ticks';

/** The work that an end sets off, and that still belongs to the same tick or frame. */
interface Continuation {
  readonly on: Advance;
  /** A queue, so that a long chain of short tweens does not deepen the call stack. */
  readonly steps: (() => void)[];
}

const continuations = new WeakMap<TickGroup<TimelineNode>, Continuation>();

/** The continuation under way, while a tween or a step is ending in its slot. */
export function continuationOf(group: TickGroup<TimelineNode>): Continuation | undefined {
  return continuations.get(group);
}

/**
 * Runs `action` so that the timers and tweens that it starts count from `moment`.
 *
 * @param lag - How much later than its exact time that moment is.
 */
export function runAt(node: TimelineNode, moment: number, lag: number, action: () => void): void {
  const { group, scheduler, counter } = node;
  const outer = group.cause;
  group.cause = group.overslept
    ? { scheduler, due: counter.time, remainder: 0 }
    : { scheduler, due: moment, remainder: -lag };
  tryOrReport(action);
  group.cause = outer;
}

/** Ends a tween or a step, and then runs the tweens and timers that it sets off up to the present. */
export function runContinuation(
  group: TickGroup<TimelineNode>,
  on: Advance,
  end: () => void,
): void {
  if (continuations.has(group)) return end();
  const steps = [end];
  continuations.set(group, { on, steps });
  for (const step of steps) {
    tryOrReport(step);
    // Timers are part of the rules, so they never fire in a frame.
    if (on === 'ticks') group.fireDueTimers();
  }
  continuations.delete(group);
}
