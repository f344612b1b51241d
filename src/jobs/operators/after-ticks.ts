import {
  dematerialize,
  materialize,
  type MonoTypeOperatorFunction,
  noop,
  Observable,
  type ObservableNotification,
  pipe,
} from 'rxjs';
import { subscribeFor } from '../../internal/emitter';
import { fail, requireKnownOptions, requirePositive, requireWhole } from '../../internal/validate';
import { isHalted, loopOf, requireTimeSource, type TimeSource } from '../../loop/core';
import { type Slot, SLOT_OPTIONS, type TickPhase, tickSlot } from '../../loop/schedule';
import { JobError } from '../definition';

const CALL = 'afterTicks';
/** A longer frame means that the process was suspended, and its workers with it. */
const MAX_COUNTED_FRAME_MS = 250;

/**
 * The slot in which `afterTicks` emits, and how long it waits. By default the slot's name is
 * 'afterTicks', and its phase is 'input'.
 */
export interface AfterTicksOptions extends Slot<TickPhase> {
  /**
   * How long ticks may be held for a late result, in real time. 5,000 ms by default. A frame
   * counts for at most 250 ms, so that a suspension does not use the timeout up.
   */
  timeout?: number;
}

/**
 * Delivers the source's values and its end in one tick, exactly `ticks` after the subscription, so
 * that a game plays the same however fast the workers are. If the source has not ended by then, the
 * loop holds that tick back while frames and input go on.
 *
 *     ticks                   1   2   3   4          1   2   3 · · · 4
 *     job                     ^-r|                   ^--------------r|
 *     afterTicks(world, 3)    ^-----------r|         ^---------------r|
 *
 * Results that are due in the same tick and slot come in the order of their requests. An error
 * keeps the same timing, and so does the `JobError` that follows a `timeout`.
 */
export function afterTicks<T>(
  time: TimeSource,
  ticks: number,
  options: AfterTicksOptions = {},
): MonoTypeOperatorFunction<T> {
  const node = requireTimeSource(CALL, time);
  const { real, holds } = loopOf(time);
  if (node.root === real) fail(CALL, 'time', 'game time, since real time cannot wait', time.name);
  requireWhole(CALL, 'ticks', ticks, 1);
  requireKnownOptions(CALL, options, ['timeout', ...SLOT_OPTIONS]);
  const slot = node.ticks(tickSlot(CALL, options, { phase: 'input' }));
  const { timeout = 5000 } = options;
  requirePositive(CALL, 'timeout', timeout);
  const maxFrameMs = Math.min(MAX_COUNTED_FRAME_MS, timeout / 2);

  const deliver: MonoTypeOperatorFunction<ObservableNotification<T>> = (source) =>
    new Observable((subscriber) => {
      const due = node.counter.index + ticks;
      let results: ObservableNotification<T>[] = [];
      let heldMs = 0;
      let lastHeldAt: number | undefined;

      const isHolding = (): boolean => {
        const hasEnded = (results.at(-1)?.kind ?? 'N') !== 'N';
        if (hasEnded || node.counter.index + 1 < due || (node.parent && isHalted(node)))
          return false;
        heldMs += Math.min(real.counter.time - (lastHeldAt ?? real.counter.time), maxFrameMs);
        lastHeldAt = real.counter.time;
        if (heldMs < timeout) return true;
        const text = `${CALL}: no result after holding tick ${due} for ${timeout} ms`;
        results = [{ kind: 'E', error: new JobError('timeout', text) }];
        return false;
      };

      subscribeFor(subscriber, slot, ({ index }) => {
        if (index >= due) for (const item of results.splice(0)) subscriber.next(item);
      });
      if (subscriber.closed) return;
      const reason = `${CALL} is waiting for a result that is due in tick ${due} of "${node.name}"`;
      subscriber.add(holds.add(() => (isHolding() ? reason : undefined)));
      subscribeFor(subscriber, source, (item) => results.push(item), noop);
    });

  return pipe(materialize(), deliver, dematerialize());
}
