import {
  map as stockMap,
  type MonoTypeOperatorFunction,
  type Observable,
  type SchedulerLike,
} from 'rxjs';
import { flatten } from '../flattening';
import { requireGameScheduler, schedule } from './timer';

/**
 * RxJS's `delay`, for rules: emits each value later. The values that wait are saved.
 *
 *     source                      -a-b-----
 *     delay(30, game.scheduler)   ----a-b--
 */
export function delay<T>(
  due: number | Date,
  scheduler?: SchedulerLike,
): MonoTypeOperatorFunction<T> {
  const wait = schedule('delay', due, -1, scheduler);
  const waited = (value: T): Observable<T> => wait.pipe(stockMap(() => value));
  return flatten('delay', waited, Infinity, () => requireGameScheduler('delay', scheduler));
}
