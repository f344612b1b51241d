import { map, type Observable } from 'rxjs';
import { type Easing, linear } from '../../internal/util';
import {
  requireFinite,
  requireFunction,
  requireKnownOptions,
  requireNonNegative,
  requireOneOf,
} from '../../internal/validate';
import type { Lerp } from '../../time/operators';
import { requireTimeSource, type TimeSource } from '../core';
import {
  type FramePhase,
  frameSlot,
  type Slot,
  SLOT_OPTIONS,
  type TickPhase,
  tickSlot,
} from '../schedule';
import { elapsedTime } from './tween-clock';

/**
 * What a tween moves, and where. Its slot is named 'tween' and runs first in the 'update' phase, or
 * on ticks in the 'logic' phase, so every leg of a chain runs before the slots that read it. With
 * `after`, its `order` is 0 by default, as for any slot.
 */
export interface TweenOptions<T> extends Slot<TickPhase | FramePhase> {
  from: T;
  to: T;
  /** In milliseconds of the time source. */
  duration: number;
  /** `linear` by default. */
  easing?: Easing;
  /** Needed for anything but numbers. */
  lerp?: Lerp<T>;
  /** 'frames' (default) is for what is drawn, and 'ticks' for what the rules depend on. */
  on?: 'frames' | 'ticks';
}

/**
 * Goes from one value to another on a timeline's time. It emits `from` on subscription, a value
 * whenever that time has moved, and exactly `to` as it completes. A tween or a timer that follows it
 * counts from its exact end, so a chain of them does not drift.
 *
 *     frames' deltas                                       10  10  10
 *     tween(ui, { from: 0, to: 100, duration: 25 })    0   40  80  100|
 *
 * @example
 * tween(menu, { from: 0, to: 1, duration: 300, easing: easeOut }).subscribe(setOpacity);
 */
export function tween(time: TimeSource, options: TweenOptions<number>): Observable<number>;
export function tween<T>(
  time: TimeSource,
  options: TweenOptions<T> & { lerp: Lerp<T> },
): Observable<T>;
export function tween<T>(time: TimeSource, options: TweenOptions<T>): Observable<T> {
  const node = requireTimeSource('tween', time);
  requireKnownOptions('tween', options, [
    'from',
    'to',
    'duration',
    'easing',
    'lerp',
    'on',
    ...SLOT_OPTIONS,
  ]);
  const { from, to, duration, easing = linear, on = 'frames' } = options;
  const lerp = options.lerp ?? numberLerp(from, to);
  requireFunction('tween', 'lerp', lerp);
  requireNonNegative('tween', 'duration', duration);
  requireFunction('tween', 'easing', easing);
  requireOneOf('tween', 'on', on, ['frames', 'ticks']);

  // Running first would pull the slots in `after` to the front of the phase too.
  const { order = options.after === undefined ? -Number.MAX_VALUE : 0 } = options;
  const slot = { ...options, order };
  const advances =
    on === 'ticks'
      ? node.ticks(tickSlot('tween', slot as Slot<TickPhase>))
      : node.frames(frameSlot('tween', slot as Slot<FramePhase>));

  const valueAt = (elapsed: number): T => {
    if (elapsed === duration) return to;
    return elapsed ? lerp(from, to, easing(elapsed / duration)) : from;
  };
  return elapsedTime(node, on, advances, duration).pipe(map(valueAt));
}

function numberLerp<T>(from: T, to: T): Lerp<T> {
  requireFinite('tween', 'from (without a lerp)', from as number);
  requireFinite('tween', 'to (without a lerp)', to as number);
  const lerp: Lerp<number> = (start, end, alpha) => start + (end - start) * alpha;
  return lerp as unknown as Lerp<T>;
}
