import type { OperatorFunction } from 'rxjs';
import { linear, requireOwner } from '../../internal/cells';
import type { TimelineNode } from '../../loop/core';
import { TOLERANCE_MS } from '../../time/frames';

/** The span of a timeline's time that the running tick covers. It is empty in a hit-stop or a pause. */
export interface TickSpan {
  readonly start: number;
  readonly now: number;
}

/**
 * An operator that reads each input at a timeline's time, and keeps a record that a match saves.
 * The record holds instants and no countdowns, so time that stands still uses nothing up.
 */
export function timedInput<Input, Out, State extends object>(
  call: string,
  node: TimelineNode,
  create: () => State,
  read: (state: State, input: Input, span: TickSpan, emit: (value: Out) => void) => void,
): OperatorFunction<Input, Out> {
  return linear(call, create, (state, subscriber) => {
    requireOwner(node.group.host, call);
    // Asking for the scheduler also tells a server that this player's client needs the timeline.
    const { scheduler, counter } = node;
    const emit = (value: Out): void => subscriber.next(value);
    return {
      next: (input) => {
        const start = counter.time - (node.ticked ? counter.delta : 0);
        read(state, input, { start, now: scheduler.now() }, emit);
      },
    };
  });
}

/** Whether `instant` is at most `window` milliseconds ago. A window of 0 is never open. */
export function isWithin(instant: number | null, now: number, window: number): boolean {
  return instant !== null && window > 0 && now - instant <= window + TOLERANCE_MS;
}
