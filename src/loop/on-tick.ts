import { filter, map, type MonoTypeOperatorFunction, pipe } from 'rxjs';
import { fail, requireFunction, requireOneOf } from '../internal/check';
import { type Tick, TOLERANCE } from '../time/frame';
import { queueUntil } from './queue-until';
import type { Slot, TickPhase } from './slot';
import { requireTimeSource } from './time-node';
import { isHalted } from './timeline-node';
import type { TimeSource } from './types';

/** Where and when `onTick` emits. The phase is 'input' by default. */
export interface OnTickOptions<E> extends Slot<TickPhase> {
  /** When it happened, on the loop's clock; by default its `timeStamp`, as on DOM events. */
  at?: (event: E) => number | undefined;
  /** What becomes of events that arrive during a pause; 'keep' by default. Scale 0 is no pause. */
  whilePaused?: 'keep' | 'drop';
}

interface Stamped<E> {
  readonly event: E;
  readonly stamp: number;
  /** The first clock reading after it arrived. It cannot have happened later than that. */
  readonly latest: { readonly value: number };
}

/**
 * The door into the game: emits each event inside the tick that it belongs to, in arrival order.
 *
 * A stamped event goes to the first tick due at or after its stamp, so the frame rate does not
 * change what the rules see. A late or unstamped one goes to the next tick. A stamp beyond the
 * next clock reading counts as that reading.
 *
 *     events, by stamp   --a-----b-c-----
 *     ticks fall due     ----1----2----3-
 *     onTick(world)      ----a----b----c-
 *
 * What is waiting is emitted before it completes: in its ticks when the source completes, and at
 * once when the timeline is disposed.
 */
export function onTick<E>(
  time: TimeSource,
  options: OnTickOptions<E> = {},
): MonoTypeOperatorFunction<E> {
  const node = requireTimeSource('onTick', time);
  const ticks = node.ticks(options, 'onTick', 'input');
  const { at = timeStampOf, whilePaused = 'keep' } = options;
  requireFunction('onTick', 'at', at);
  requireOneOf('onTick', 'whilePaused', whilePaused, ['keep', 'drop']);
  const { commons } = node.family;

  const toStamped = (event: E): Stamped<E> => {
    const stamp = at(event) ?? NaN;
    if (typeof stamp !== 'number') fail('onTick', 'what at returns', 'a number', stamp);
    const latest = (commons.next ??= { value: Infinity });
    return { event, stamp: Number.isNaN(stamp) ? -Infinity : stamp, latest };
  };
  const isDue = ({ stamp, latest }: Stamped<E>, tick: Tick): boolean => {
    const clockWentBack = commons.now < latest.value && latest.value < Infinity;
    const isReached = Math.min(stamp, latest.value) <= tick.timestamp + TOLERANCE;
    return isReached || clockWentBack || !!commons.forced;
  };

  return pipe(
    filter(() => whilePaused === 'keep' || !isHalted(node)),
    map(toStamped),
    queueUntil(ticks, isDue),
    map(({ event }) => event),
  );
}

function timeStampOf(event: unknown): number | undefined {
  const stamp = (event as { timeStamp?: unknown } | null | undefined)?.timeStamp;
  return typeof stamp === 'number' ? stamp : undefined;
}
