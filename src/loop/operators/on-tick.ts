import { filter, map, type MonoTypeOperatorFunction, pipe } from 'rxjs';
import { fail, requireFunction, requireKnownOptions, requireOneOf } from '../../internal/validate';
import {
  type Arrival,
  isDueAt,
  isHalted,
  loopOf,
  noteArrival,
  requireTimeSource,
  type TimeSource,
} from '../core';
import { type Slot, SLOT_OPTIONS, type TickPhase, tickSlot } from '../schedule';
import { type QueueLimit, queueUntil } from './queue-until';

/** The most events that `onTick` and `withEvents` keep for a tick that has not come. */
export const MAX_WAITING_EVENTS = 100_000;

/** Where and when `onTick` emits. The phase is 'input' by default. */
export interface OnTickOptions<E> extends Slot<TickPhase> {
  /** When an event happened, on the loop's clock. The default is its `timeStamp`, as on DOM events. */
  at?: (event: E) => number | undefined;
  /** What becomes of events that arrive during a pause; 'keep' by default. Scale 0 is no pause. */
  whilePaused?: 'keep' | 'drop';
}

/**
 * Brings outside events into the game: emits each event inside the tick that it belongs to, in
 * arrival order.
 *
 * A stamped event goes to the first tick due at or after its stamp, so the frame rate does not
 * change what the rules see. A late or unstamped event goes to the next tick. A stamp beyond the
 * next clock reading counts as that reading.
 *
 *     events, by stamp   --a-----b-c-----
 *     ticks fall due     ----1----2----3-
 *     onTick(world)      ----a----b----c-
 *
 * No waiting event is lost. If the source completes, they are still emitted in their ticks. If the
 * timeline is disposed, they are emitted at once. At most 100,000 events may wait; one more is an
 * error.
 */
export function onTick<E>(
  time: TimeSource,
  options: OnTickOptions<E> = {},
): MonoTypeOperatorFunction<E> {
  const node = requireTimeSource('onTick', time);
  requireKnownOptions('onTick', options, ['at', 'whilePaused', ...SLOT_OPTIONS]);
  const ticks = node.ticks(tickSlot('onTick', options, { phase: 'input' }));
  const { at = timeStampOf, whilePaused = 'keep' } = options;
  requireFunction('onTick', 'at', at);
  requireOneOf('onTick', 'whilePaused', whilePaused, ['keep', 'drop']);
  const { readings } = loopOf(time);

  const toStamped = (event: E): Arrival & { readonly event: E } => {
    const stamp = at(event) ?? NaN;
    if (typeof stamp !== 'number') fail('onTick', 'what at returns', 'a number', stamp);
    return { ...noteArrival(readings, stamp), event };
  };

  const limit: QueueLimit = {
    size: MAX_WAITING_EVENTS,
    error: () =>
      new RangeError(
        `onTick: more than ${MAX_WAITING_EVENTS} events are waiting for a tick of "${node.name}". ` +
          "Unsubscribe while it does not tick, or pass whilePaused: 'drop' if it is paused.",
      ),
  };

  return pipe(
    filter(() => whilePaused === 'keep' || !isHalted(node)),
    map(toStamped),
    queueUntil(ticks, limit, (stamped, tick) => isDueAt(readings, stamped, tick.timestamp)),
    map(({ event }) => event),
  );
}

function timeStampOf(event: unknown): number | undefined {
  const stamp = (event as { timeStamp?: unknown } | null | undefined)?.timeStamp;
  return typeof stamp === 'number' ? stamp : undefined;
}
