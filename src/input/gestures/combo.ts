import type { MonoTypeOperatorFunction } from 'rxjs';
import {
  fail,
  requireFunction,
  requireKnownOptions,
  requirePositive,
} from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import { type ButtonSelector, readButton } from './button-selector';
import { isWithin, timedInput } from './timed-input';

export interface ComboOptions {
  /** The longest gap from one step to the next, in milliseconds. The default is 250. */
  within?: number;
}

/**
 * Emits the input that completes a sequence, and then starts afresh. Each step must come in a later
 * tick than the one before it, except that the steps of an inner array may share a tick. Other
 * input between the steps is ignored. The gaps count on `time`.
 *
 *     input                   -a-a-b--a------a-b--a-a-a-b-
 *     combo([isA, isA, isB])  -----b--------------------b-
 *
 * @example
 * input$.pipe(combo(world, [isDown, isDownRight, [isRight, isPunch]])).subscribe(throwFireball);
 */
export function combo<Input>(
  time: TimeSource,
  steps: readonly (ButtonSelector<Input> | readonly ButtonSelector<Input>[])[],
  options: ComboOptions = {},
): MonoTypeOperatorFunction<Input> {
  const node = requireTimeSource('combo', time);
  const flatSteps = flattenSteps(steps);
  requireKnownOptions('combo', options, ['within']);
  const { within = 250 } = options;
  requirePositive('combo', 'within', within);

  return timedInput(
    // The count makes a load refuse a save from before the combo gained or lost a step.
    `combo(${flatSteps.length})`,
    node,
    // Every attempt is followed at once, since only the latest time at which each step was reached
    // matters. So a false start does not hide the attempt that begins inside it.
    () => ({
      isHeld: flatSteps.map(() => false),
      reachedAt: flatSteps.map((): number | null => null),
    }),
    ({ isHeld, reachedAt }, input, { now }, emit) => {
      /** When the previous step had been reached, before this input. */
      let earlier: number | null = null;
      let isReached = false;
      for (const [i, { select, name, mayShareTick }] of flatSteps.entries()) {
        const { held, counts } = readButton('combo', name, select(input), isHeld[i]!);
        isHeld[i] = held;
        const isNext: boolean =
          i === 0 || (mayShareTick && isReached) || isWithin(earlier, now, within);
        isReached = counts && isNext;
        earlier = reachedAt[i]!;
        if (isReached) reachedAt[i] = now;
      }
      if (!isReached) return;
      reachedAt.fill(null);
      emit(input);
    },
  );
}

interface ComboStep<Input> {
  readonly select: ButtonSelector<Input>;
  /** Names the step in errors. */
  readonly name: string;
  /** Whether the step may come in the same tick as the one before it. */
  readonly mayShareTick: boolean;
}

function flattenSteps<Input>(
  steps: readonly (ButtonSelector<Input> | readonly ButtonSelector<Input>[])[],
): ComboStep<Input>[] {
  requireSteps('steps', steps);
  return steps.flatMap((step, i) => {
    const isGroup = Array.isArray(step);
    if (isGroup) requireSteps(`steps[${i}]`, step);
    return ((isGroup ? step : [step]) as ButtonSelector<Input>[]).map((select, j) => {
      const name = isGroup ? `steps[${i}][${j}]` : `steps[${i}]`;
      requireFunction('combo', name, select);
      return { select, name, mayShareTick: j > 0 };
    });
  });
}

function requireSteps(name: string, steps: unknown): void {
  if (!Array.isArray(steps) || !steps.length)
    fail('combo', name, 'an array of one or more functions', steps);
}
