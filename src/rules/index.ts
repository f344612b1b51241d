export { EMPTY, ignoreElements, NEVER } from 'rxjs';
export { defer, switchMap } from '../internal/cells';
export {
  catchError,
  finalize,
  first,
  repeat,
  share,
  skip,
  skipUntil,
  skipWhile,
  take,
  takeUntil,
  takeWhile,
} from './ends';
export { concatMap, exhaustMap, mergeMap } from './flattening';
export { combineLatest, concat, from, merge, of, race } from './sources';
export {
  auditTime,
  bufferTime,
  debounceTime,
  delay,
  interval,
  throttleTime,
  timeout,
  timer,
} from './time';
export {
  bufferCount,
  distinctUntilChanged,
  filter,
  map,
  pairwise,
  scan,
  scanInto,
  startWith,
  tap,
  withCell,
  withLatestFrom,
} from './values';
