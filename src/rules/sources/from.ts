import type { Observable, ObservableInput, ObservedValueOf } from 'rxjs';
import { branching, cellStream, noState, refuseScheduler } from '../../internal/cells';

/**
 * RxJS's `from`, for rules: emits the items of an array, and completes. A load does not emit them
 * again. A match refuses a promise, which cannot be saved.
 *
 *     from([1, 2, 3])   (123|)
 */
export function from<Input extends ObservableInput<unknown>>(
  input: Input,
): Observable<ObservedValueOf<Input>>;
export function from(input: ObservableInput<unknown>, ...extra: unknown[]): Observable<unknown> {
  refuseScheduler('from', extra);
  return branching('from', noState, (_state, _subscriber, branches) => branches(() => input).open);
}

/**
 * RxJS's `of`, for rules: emits its arguments, and completes. A load does not emit them again.
 *
 *     of(1, 2, 3)   (123|)
 */
export function of<T>(value: T): Observable<T>;
/** With no values, the stream only completes. */
export function of(): Observable<never>;
/** With several values, the stream's type is their union. */
export function of<Values extends readonly unknown[]>(
  ...values: Values
): Observable<Values[number]>;
export function of(...values: unknown[]): Observable<unknown> {
  refuseScheduler('of', values);
  return cellStream('of', (subscriber) => {
    for (let i = 0; i < values.length && !subscriber.closed; i++) subscriber.next(values[i]);
    subscriber.complete();
  });
}
