import type { OperatorFunction } from 'rxjs';
import {
  requireFunction,
  requireKnownOptions,
  requireNonNegative,
  requirePositive,
} from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import { TOLERANCE_MS } from '../../time/frames';
import { type ButtonSelector, readButton } from './button-selector';
import { isWithin, timedInput } from './timed-input';

/** What a player has done with one button. */
export type Gesture = 'tap' | 'hold' | 'doubleTap';

export interface GesturesOptions {
  /** A press that lasts this many milliseconds is a hold. The default is 400. */
  holdAfter?: number;
  /**
   * The longest gap from a tap's release to a second press, in milliseconds. A tap is emitted only
   * once this time has passed. The default is 250. With 0 there are no double taps, and a tap is
   * emitted on its release.
   */
  doubleTapWithin?: number;
}

interface GestureState {
  isHeld: boolean;
  /** 'down' is a press that may become any gesture, and 'up' a tap that may become a double one. */
  phase: 'idle' | 'down' | 'up';
  /** When the phase began. */
  since: number;
}

/**
 * Tells a button's taps, holds and double taps apart, on `time`. A press is part of one gesture
 * only. The source must give the input in every tick.
 *
 *     button     -v^------v=====^--v^-v^--
 *     gestures   -----t------h--------d---
 *
 * @example
 * input$.pipe(gestures(world, ({ dodge }) => dodge)).subscribe((gesture) => moves[gesture]());
 */
export function gestures<Input>(
  time: TimeSource,
  select: ButtonSelector<Input>,
  options: GesturesOptions = {},
): OperatorFunction<Input, Gesture> {
  const node = requireTimeSource('gestures', time);
  requireFunction('gestures', 'select', select);
  requireKnownOptions('gestures', options, ['holdAfter', 'doubleTapWithin']);
  const { holdAfter = 400, doubleTapWithin = 250 } = options;
  requirePositive('gestures', 'holdAfter', holdAfter);
  requireNonNegative('gestures', 'doubleTapWithin', doubleTapWithin);

  return timedInput(
    'gestures',
    node,
    (): GestureState => ({ isHeld: false, phase: 'idle', since: 0 }),
    (state, input, { start, now }, emit) => {
      const { held, pressed } = readButton('gestures', 'select', select(input), state.isHeld);
      state.isHeld = held;
      const enter = (phase: GestureState['phase'], since: number): void => {
        state.phase = phase;
        state.since = since;
      };
      const finish = (gesture: Gesture): void => {
        enter('idle', 0);
        emit(gesture);
      };
      const finishLoneTap = (): void => {
        if (state.phase === 'up' && !isWithin(state.since, now, doubleTapWithin)) finish('tap');
      };

      if (pressed) {
        // A press of a button that was down means that it also came up in this tick.
        if (state.phase === 'down') enter('up', now);
        finishLoneTap();
        if (state.phase === 'up') finish('doubleTap');
        else enter('down', start);
      }
      if (state.phase === 'down') {
        if (!held) enter('up', now);
        else if (now - state.since >= holdAfter - TOLERANCE_MS) finish('hold');
      }
      finishLoneTap();
    },
  );
}
