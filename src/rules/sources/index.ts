// Functions that make a stream out of values or out of other streams. `defer` is in internal/cells.

export { combineLatest, noLatest, setLatest } from './combine-latest';
export { from, of } from './from';
export { concat, merge } from './merge';
export { race } from './race';
