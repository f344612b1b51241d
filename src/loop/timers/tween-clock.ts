import { Observable } from 'rxjs';
import { tryOrReport } from '../../internal/emitter';
import { type Frame, TOLERANCE_MS } from '../../time/frames';
import type { TickGroup, TimelineNode } from '../core';

export type TweenOn = 'frames' | 'ticks';

/** What follows from a tween's end, and still belongs to the same tick or frame. */
interface Sequel {
  readonly on: TweenOn;
  /** A queue, so that a long chain of short tweens does not deepen the call stack. */
  readonly steps: (() => void)[];
}

/** Set while a tween is ending in its slot. */
const sequels = new WeakMap<TickGroup<TimelineNode>, Sequel>();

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
export function elapsedTime(
  node: TimelineNode,
  on: TweenOn,
  advances: Observable<Frame>,
  duration: number,
): Observable<number> {
  return new Observable((subscriber) => {
    const { group, scheduler } = node;
    const exact = on === 'ticks' || group.cause ? scheduler.origin() : undefined;
    const lag = on === 'frames' && exact !== undefined ? drawingLag(node, exact) : 0;
    // A tween on frames that nothing has set off counts from the frame that was last drawn.
    let start = exact === undefined ? undefined : exact + lag;
    let elapsed = 0;

    const finish = (): void => {
      subscriber.next(duration);
      subscriber.complete();
    };
    const advanceTo = (from: number, time: number): void => {
      if (subscriber.closed || time - from <= elapsed + TOLERANCE_MS) return;
      elapsed = time - from;
      if (elapsed < duration - TOLERANCE_MS) subscriber.next(elapsed);
      else withSequel(group, on, () => scheduler.runAt(from + duration, lag, finish));
    };

    subscriber.add(
      advances.subscribe({
        next: ({ time, delta }) => advanceTo((start ??= time - delta), time),
        error: (error: unknown) => subscriber.error(error),
        complete: () => subscriber.complete(),
      }),
    );
    if (duration <= TOLERANCE_MS) return finish();
    subscriber.next(0);

    // A subscription made in a slot misses the advance under way, so the tween takes it by hand.
    const sequel = sequels.get(group);
    const from = start;
    if (sequel?.on !== on || from === undefined) return;
    const { time } = on === 'ticks' ? node.counter : node.frameCounter;
    sequel.steps.push(() => advanceTo(from, time));
  });
}

/**
 * How much later than `exact` a tween on frames starts, so that none of it is skipped. The loop's own
 * frames run up to a tick ahead of its timers. What follows the tween makes up for the lag.
 */
function drawingLag(
  { group, scheduler, counter, frameCounter }: TimelineNode,
  exact: number,
): number {
  const { cause, ticking } = group;
  const drawn = ticking ? frameCounter.time : cause?.scheduler === scheduler ? cause.due : exact;
  return Math.min(Math.max(drawn - exact, 0), counter.delta);
}

/** Ends a tween, and then runs the tweens and timers that it sets off up to the present. */
function withSequel(group: TickGroup<TimelineNode>, on: TweenOn, end: () => void): void {
  if (sequels.has(group)) return end();
  const steps = [end];
  sequels.set(group, { on, steps });
  for (const step of steps) {
    tryOrReport(step);
    // Timers are part of the rules, so they never fire in a frame.
    if (on === 'ticks') group.fireDueTimers();
  }
  sequels.delete(group);
}
