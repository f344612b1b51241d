import { map, type Observable } from 'rxjs';
import { cellStream, OperatorSubscriber } from '../../internal/cells';
import type { Easing } from '../../internal/util';
import { requireKnownOptions, requireOneOf } from '../../internal/validate';
import { type Frame, TOLERANCE_MS } from '../../time/frames';
import type { Lerp } from '../../time/operators';
import { requireTimeSource, type TimelineNode, type TimeSource } from '../core';
import {
  type FramePhase,
  frameSlot,
  type Slot,
  SLOT_OPTIONS,
  type TickPhase,
  tickSlot,
} from '../schedule';
import { type Advance, continuationOf, runAt, runContinuation } from './continuation';
import { tweenCurve } from './tween-curve';

/**
 * What a tween moves, and where. Its slot is named 'tween' and runs first in the 'update' phase, or
 * on ticks in the 'logic' phase, so every leg of a chain runs before the slots that read it. With
 * `after`, its `order` is 0 by default, as for any slot.
 */
export interface TweenOptions<T> extends Slot<TickPhase | FramePhase> {
  from: T;
  to: T;
  /** How long the tween takes, in milliseconds of the time source's time. */
  duration: number;
  /** The easing; `linear` by default. */
  easing?: Easing;
  /** Blends `from` and `to`. Required unless they are numbers. */
  lerp?: Lerp<T>;
  /**
   * When the tween emits. Use 'frames' (the default) for what is drawn, and 'ticks' for what rules
   * read.
   */
  on?: 'frames' | 'ticks';
}

/**
 * Goes from one value to another on a timeline's time. It emits `from` on subscription, a value
 * whenever that time has moved, and exactly `to` as it completes. A tween or a timer that follows
 * it counts from its exact end, so a chain of them does not drift.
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
  const { duration, on = 'frames' } = options;
  const valueAt = tweenCurve(options);
  requireOneOf('tween', 'on', on, ['frames', 'ticks']);

  // Running first would pull the slots in `after` to the front of the phase too.
  const { order = options.after === undefined ? -Number.MAX_VALUE : 0 } = options;
  const slot = { ...options, order };
  const advances =
    on === 'ticks'
      ? node.ticks(tickSlot('tween', slot as Slot<TickPhase>))
      : node.frames(frameSlot('tween', slot as Slot<FramePhase>));

  return elapsedTime(node, on, advances, duration).pipe(map(valueAt));
}

/**
 * The time since subscription, from 0 until it reaches `duration`.
 *
 * A tween seldom ends exactly on a tick or a frame. The time that is left over goes to whatever
 * starts as it ends, so a chain takes the same time at any tick rate or frame rate:
 *
 *     ticks             0         10        20
 *     first tween       0         10   15|
 *     second tween                     0    5      both 0 and 5 come in the tick at 20
 */
function elapsedTime(
  node: TimelineNode,
  on: Advance,
  advances: Observable<Frame>,
  duration: number,
): Observable<number> {
  return cellStream('tween', (subscriber, cell) => {
    const { group, scheduler } = node;
    const exact =
      !cell.isRestored && (on === 'ticks' || group.cause) ? scheduler.origin() : undefined;
    const lag = on === 'frames' && exact !== undefined ? drawingLag(node, exact) : 0;
    // A tween on frames that nothing has set off counts from the frame that was last drawn.
    const state = cell.keep({ start: exact === undefined ? undefined : exact + lag, elapsed: 0 });

    const finish = (): void => {
      subscriber.next(duration);
      subscriber.complete();
    };
    const advanceTo = (from: number, time: number): void => {
      if (subscriber.closed || time - from <= state.elapsed + TOLERANCE_MS) return;
      state.elapsed = time - from;
      if (state.elapsed < duration - TOLERANCE_MS) subscriber.next(state.elapsed);
      else runContinuation(group, on, () => runAt(node, from + duration, lag, finish));
    };

    const next = ({ time, delta }: Frame): void => advanceTo((state.start ??= time - delta), time);
    cell.subscribe(advances, new OperatorSubscriber(subscriber, { next }));
    if (cell.isRestored) return;
    if (duration <= TOLERANCE_MS) return finish();
    subscriber.next(0);

    // A subscription made in a slot misses the advance under way, so the tween takes it by hand.
    const continuation = continuationOf(group);
    const from = state.start;
    if (continuation?.on !== on || from === undefined) return;
    const { time } = on === 'ticks' ? node.counter : node.frameCounter;
    continuation.steps.push(() => advanceTo(from, time));
  });
}

/**
 * How much later than `exact` a tween on frames starts, so that none of it is skipped. The loop's
 * own frames run up to a tick ahead of its timers. What follows the tween makes up for the lag.
 */
function drawingLag(
  { group, scheduler, counter, frameCounter }: TimelineNode,
  exact: number,
): number {
  const { cause, ticking } = group;
  const drawn = ticking ? frameCounter.time : cause?.scheduler === scheduler ? cause.due : exact;
  return Math.min(Math.max(drawn - exact, 0), counter.delta);
}
