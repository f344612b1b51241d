import type { OperatorFunction } from 'rxjs';
import { linear } from '../../internal/cells';
import { requireWhole } from '../../internal/validate';

/**
 * RxJS's `bufferCount`, for rules: collects values into arrays of one size.
 *
 *     source           -1-2-----3-4-----5|
 *     bufferCount(2)   ---[1,2]---[3,4]--([5]|)
 *
 * @param startEvery - How many values lie between the starts of two arrays; `size` by default.
 */
export function bufferCount<T>(
  size: number,
  startEvery: number | null = null,
): OperatorFunction<T, T[]> {
  requireWhole('bufferCount', 'bufferSize', size, 1);
  return linear(
    'bufferCount',
    () => ({ count: 0, buffers: [] as T[][] }),
    (state, subscriber) => ({
      next: (value) => {
        if (state.count++ % (startEvery ?? size) === 0) state.buffers.push([]);
        for (const buffer of state.buffers) buffer.push(value);
        // The oldest buffer is the longest, and no two have one length.
        if (state.buffers[0]?.length === size) subscriber.next(state.buffers.shift()!);
      },
      complete: () => {
        for (const buffer of state.buffers) subscriber.next(buffer);
        subscriber.complete();
      },
    }),
  );
}
