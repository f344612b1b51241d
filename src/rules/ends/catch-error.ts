import {
  type catchError as stockCatchError,
  NEVER,
  type Observable,
  type ObservableInput,
  type ObservedValueOf,
  type OperatorFunction,
} from 'rxjs';
import { branching, noState } from '../../internal/cells';
import { requireFunction } from '../../internal/validate';
import { trackOpening } from './opening';

/**
 * RxJS's `catchError`, for rules: follows another stream in place of an error. The selector is a
 * scope. A load calls it again with the saved error, which must be plain data, a plain `Error`,
 * `TypeError` or `RangeError`, or RxJS's `EmptyError` or `TimeoutError`. An error keeps all but its
 * stack. Returning `caught` tries again, as often as need be, and ends the selector's scope at
 * once.
 *
 *     source                    -1-#
 *     catchError(() => of(0))   -1-(0|)
 */
export function catchError<T, Input extends ObservableInput<unknown>>(
  selector: Parameters<typeof stockCatchError<T, Input>>[0],
): OperatorFunction<T, T | ObservedValueOf<Input>> {
  requireFunction('catchError', 'selector', selector);
  return (source) =>
    branching('catchError', noState, (_state, _subscriber, branches) => {
      let isRetry = false;
      const recovery = branches((error: unknown) => {
        const caught = catchError(selector)(source) as Observable<T>;
        const next: ObservableInput<unknown> = selector(error, caught);
        isRetry = next === caught;
        return isRetry ? NEVER : next;
      });
      const main = branches(() => source, {
        error: (error) => {
          const recover = recovery.prepare(error);
          afterOpening(() => {
            main.close();
            recover();
            // Subscribing to `caught` would put one more `catchError` in the tree for each error.
            if (!isRetry) return;
            recovery.close();
            open();
          });
        },
      });
      const [open, afterOpening] = trackOpening(main);
      return open;
    });
}
