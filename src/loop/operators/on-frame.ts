import type { MonoTypeOperatorFunction } from 'rxjs';
import { requireKnownOptions, requireWhole } from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../core';
import { type FramePhase, frameSlot, type Slot, SLOT_OPTIONS } from '../schedule';
import { type QueueLimit, queueUntil } from './queue-until';

/** Higher than `onTick`'s limit, since a long list that `budget` works off is a normal use. */
const MAX_WAITING_VALUES = 1_000_000;

/** Where `onFrame` emits, and how much. The phase is 'update' by default. */
export interface OnFrameOptions extends Slot<FramePhase> {
  /** The most values to emit in one frame; no limit by default. */
  budget?: number;
}

/**
 * Takes values out of the game's ticks: emits waiting values in order at a slot of the frame. Past
 * `budget`, the rest wait a frame.
 *
 *     values                          -a-b-c-------d---
 *     frames                          -------1----2---3
 *     onFrame(world, { budget: 2 })   -------(ab)-c---d
 *
 * No waiting value is lost. If the source completes, they are still emitted in their frames. If the
 * timeline is disposed, they are emitted at once. At most 1,000,000 values may wait; one more is an
 * error.
 */
export function onFrame<E>(
  time: TimeSource,
  options: OnFrameOptions = {},
): MonoTypeOperatorFunction<E> {
  const node = requireTimeSource('onFrame', time);
  requireKnownOptions('onFrame', options, ['budget', ...SLOT_OPTIONS]);
  const frames = node.frames(frameSlot('onFrame', options));
  const { budget = Infinity } = options;
  if (budget !== Infinity) requireWhole('onFrame', 'budget', budget, 1);
  const limit: QueueLimit = {
    size: MAX_WAITING_VALUES,
    error: () =>
      new RangeError(
        `onFrame: more than ${MAX_WAITING_VALUES} values are waiting for a frame of "${node.name}". ` +
          'Unsubscribe while there are no frames, or raise budget if it cannot keep up.',
      ),
  };
  return queueUntil(frames, limit, (_value, _frame, emitted) => emitted < budget);
}
