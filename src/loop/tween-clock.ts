import { Observable } from 'rxjs';
import { type Frame, TOLERANCE } from '../time/frame';
import type { TimeNode } from './time-node';

export type TweenOn = 'frames' | 'ticks';

/** While a tween is ending: the instant at which it did, which lies before the advance's end. */
const endings = { frames: new WeakMap<TimeNode, number>(), ticks: new WeakMap<TimeNode, number>() };

/**
 * The time since subscription, from 0 until it reaches `duration`. One that starts as another ends
 * counts from that one's exact end, so that a chain takes the same time at any frame rate.
 */
export function elapsedTime(node: TimeNode, on: TweenOn, duration: number): Observable<number> {
  const advances: Observable<Frame> = on === 'ticks' ? node.tick$ : node.frame$;

  return new Observable((subscriber) => {
    let start = endings[on].get(node) ?? (on === 'ticks' ? node.scheduler.now() : undefined);
    let elapsed = 0;

    const emit = (): void => {
      if (elapsed < duration - TOLERANCE) return subscriber.next(elapsed);
      const outer = endings[on].get(node);
      if (start !== undefined) endings[on].set(node, start + duration);
      subscriber.next(duration);
      subscriber.complete();
      if (outer === undefined) endings[on].delete(node);
      else endings[on].set(node, outer);
    };

    subscriber.add(
      advances.subscribe({
        next: ({ time, delta }) => {
          start ??= time - delta;
          if (time - start <= elapsed + TOLERANCE) return;
          elapsed = time - start;
          emit();
        },
        error: (error: unknown) => subscriber.error(error),
        complete: () => subscriber.complete(),
      }),
    );
    emit();
  });
}
