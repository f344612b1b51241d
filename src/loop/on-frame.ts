import type { MonoTypeOperatorFunction } from 'rxjs';
import { requireWhole } from '../internal/check';
import { requireKnownOptions } from '../internal/known-options';
import { queueUntil } from './queue-until';
import type { FramePhase, Slot } from './slot';
import { SLOT_OPTIONS } from './slot-options';
import { requireTimeSource } from './time-node';
import type { TimeSource } from './types';

/** Where `onFrame` emits, and how much. The phase is 'update' by default. */
export interface OnFrameOptions extends Slot<FramePhase> {
  /** The most values to emit in one frame; no limit by default. */
  budget?: number;
}

/**
 * The door out of the game: emits waiting values in order at a slot of the frame. Past `budget`,
 * the rest wait a frame.
 *
 *     values                          -a-b-c-------d---
 *     frames                          -------1----2---3
 *     onFrame(world, { budget: 2 })   -------(ab)-c---d
 *
 * What is waiting is emitted before it completes: in its frames when the source completes, and at
 * once when the timeline is disposed.
 */
export function onFrame<E>(
  time: TimeSource,
  options: OnFrameOptions = {},
): MonoTypeOperatorFunction<E> {
  const node = requireTimeSource('onFrame', time);
  requireKnownOptions('onFrame', options, ['budget', ...SLOT_OPTIONS]);
  const frames = node.frames(options, 'onFrame');
  const { budget = Infinity } = options;
  if (budget !== Infinity) requireWhole('onFrame', 'budget', budget, 1);
  return queueUntil(frames, (_value, _frame, emitted) => emitted < budget);
}
