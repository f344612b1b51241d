import type { Observable, OperatorFunction, ObservableInput, ObservedValueOf } from 'rxjs';
import { branching, noState } from '../../internal/cells';
import { requireFunction } from '../../internal/validate';
import { trackOpening } from './opening';

/**
 * RxJS's `catchError`, for rules: follows another stream in place of an error. The selector is a scope. A
 * load calls it again with the saved error, which must be plain data, a plain `Error`, `TypeError` or
 * `RangeError`, or RxJS's `EmptyError` or `TimeoutError`. Of an error, the class and the message are kept.
 *
 *     source                    -1-#
 *     catchError(() => of(0))   -1-(0|)
 */
export function catchError<T, Input extends ObservableInput<unknown>>(
  selector: (error: unknown, caught: Observable<T>) => Input,
): OperatorFunction<T, T | ObservedValueOf<Input>> {
  requireFunction('catchError', 'selector', selector);
  return (source) =>
    branching('catchError', noState, (_state, _subscriber, branches) => {
      const recovery = branches((error: unknown) =>
        selector(error, catchError(selector)(source) as Observable<T>),
      );
      const main = branches(() => source, {
        error: (error) =>
          afterOpening(() => {
            main.close();
            recovery.open(error);
          }),
      });
      const [open, afterOpening] = trackOpening(main);
      return open;
    });
}
