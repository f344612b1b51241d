import type { OperatorFunction } from 'rxjs';
import { requireFunction } from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import { type ButtonSelector, readButton } from './button-selector';
import { timedInput } from './timed-input';

/**
 * Gives, for each input, how long a button or another condition has held, in milliseconds of
 * `time`. The tick of the press counts whole. The result is 0 while the button is up.
 *
 *     ticks of 10 ms   t   t   t   t   t
 *     button               v===========^
 *     heldTime         0   10  20  30  0
 *
 * @example
 * input$.pipe(heldTime(world, ({ fire }) => fire)).subscribe(showCharge);
 */
export function heldTime<Input>(
  time: TimeSource,
  select: ButtonSelector<Input>,
): OperatorFunction<Input, number> {
  const node = requireTimeSource('heldTime', time);
  requireFunction('heldTime', 'select', select);
  return timedInput(
    'heldTime',
    node,
    () => ({ isHeld: false, since: 0 }),
    (state, input, { start, now }, emit) => {
      const { held, pressed } = readButton('heldTime', 'select', select(input), state.isHeld);
      if (held && (pressed || !state.isHeld)) state.since = start;
      state.isHeld = held;
      emit(held ? now - state.since : 0);
    },
  );
}
