import type { MonoTypeOperatorFunction } from 'rxjs';
import { requireFunction, requireKnownOptions, requireNonNegative } from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import { type ButtonSelector, readButton } from './button-selector';
import { isWithin, timedInput } from './timed-input';

export interface BufferPressOptions<Input> {
  /** How long a press waits, in milliseconds. */
  duration: number;
  /** Whether the press can be used now. It is asked once for each input. */
  until: (input: Input) => boolean;
  /**
   * How long after `until` last held a press can still be used, in milliseconds. For a jump, this
   * is coyote time. Using a press ends the grace. The default is 0.
   */
  grace?: number;
}

interface BufferState {
  isHeld: boolean;
  pressedAt: number | null;
  allowedAt: number | null;
}

/**
 * Forgives a press that comes a little early or a little late. A press waits until it can be used,
 * and is then consumed: the operator emits that tick's input, once. A newer press replaces one that
 * is waiting. The waits count on `time`, so a hit-stop uses none of them up.
 *
 *     press         -p-----------p----p-------
 *     until         ---=========------------==
 *     bufferPress   ---x---------x------------    the last press has waited too long
 *
 * @example
 * const isGrounded = () => hero.isGrounded;
 * input$
 *   .pipe(bufferPress(world, ({ jump }) => jump, { duration: 120, until: isGrounded, grace: 100 }))
 *   .subscribe(leap);
 */
export function bufferPress<Input>(
  time: TimeSource,
  select: ButtonSelector<Input>,
  options: BufferPressOptions<Input>,
): MonoTypeOperatorFunction<Input> {
  const node = requireTimeSource('bufferPress', time);
  requireFunction('bufferPress', 'select', select);
  requireKnownOptions('bufferPress', options, ['duration', 'until', 'grace']);
  const { duration, until, grace = 0 } = options;
  requireNonNegative('bufferPress', 'duration', duration);
  requireFunction('bufferPress', 'until', until);
  requireNonNegative('bufferPress', 'grace', grace);

  return timedInput(
    'bufferPress',
    node,
    (): BufferState => ({ isHeld: false, pressedAt: null, allowedAt: null }),
    (state, input, { now }, emit) => {
      const { held, counts } = readButton('bufferPress', 'select', select(input), state.isHeld);
      const isAllowed = until(input);
      state.isHeld = held;
      if (counts) state.pressedAt = now;
      if (isAllowed) state.allowedAt = now;
      if (!counts && !isWithin(state.pressedAt, now, duration)) return;
      if (!isAllowed && !isWithin(state.allowedAt, now, grace)) return;
      state.pressedAt = state.allowedAt = null;
      emit(input);
    },
  );
}
