// Operators that turn each value into a stream. Each keeps the value of every live inner stream,
// and a load calls the projection with it again. `switchMap` is in internal/cells, since state
// machines use it.

export { exhaustMap } from './exhaust-map';
export { concatMap, flatten, mergeMap } from './merge-map';
