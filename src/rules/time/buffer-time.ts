import { noop, type OperatorFunction, type SchedulerLike } from 'rxjs';
import { branching, noState } from '../../internal/cells';
import { requireGameScheduler, schedule } from './timer';

/**
 * RxJS's `bufferTime`, for rules: collects values for a while, and emits them as an array.
 *
 *     source                           -a-b------c-------
 *     bufferTime(60, game.scheduler)   ------[a,b]-[c]---
 */
export function bufferTime<T>(span: number, scheduler?: SchedulerLike): OperatorFunction<T, T[]>;
/** With `startEvery`, a new array starts that often, and not when the one before it ends. */
export function bufferTime<T>(
  span: number,
  startEvery: number | null | undefined,
  scheduler?: SchedulerLike,
): OperatorFunction<T, T[]>;
/** With `maxSize`, an array is emitted early once it has that many values. */
export function bufferTime<T>(
  span: number,
  startEvery: number | null | undefined,
  maxSize: number,
  scheduler?: SchedulerLike,
): OperatorFunction<T, T[]>;
export function bufferTime<T>(span: number, ...rest: unknown[]): OperatorFunction<T, T[]> {
  const scheduler = rest.find((each) => typeof each === 'object' && each) as
    | SchedulerLike
    | undefined;
  const startEvery = typeof rest[0] === 'number' ? rest[0] : -1;
  const maxSize = (typeof rest[1] === 'number' && rest[1]) || Infinity;
  const wait = schedule('bufferTime', span, -1, scheduler);

  return (source) =>
    branching('bufferTime', noState, (_state, subscriber, branches) => {
      requireGameScheduler('bufferTime', scheduler);
      const emit = (buffer: T[]): void => {
        buffers.closeWhere((each) => each === buffer);
        subscriber.next(buffer);
        if (startEvery < 0 && !subscriber.closed) buffers.open([]);
      };
      // Each array is the argument of its own timer's branch, and so is saved with that timer.
      const buffers = branches(
        (_buffer: T[]) => wait,
        (buffer) => ({ next: () => emit(buffer), complete: noop }),
      );
      const starts = branches(() => schedule('bufferTime', startEvery, startEvery, scheduler), {
        next: () => buffers.open([]),
      });
      const main = branches(() => source, {
        next: (value) => {
          for (const [buffer] of Array.from(buffers.live.values()))
            if (buffer.push(value) >= maxSize) emit(buffer);
        },
        complete: () => {
          for (const [buffer] of buffers.live.values()) subscriber.next(buffer);
          main.close();
          subscriber.complete();
        },
      });
      return () => {
        if (startEvery >= 0) starts.open();
        buffers.open([]);
        main.open();
      };
    });
}
