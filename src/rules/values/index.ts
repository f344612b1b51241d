// Operators that change, drop or collect values, and `withCell` for an operator of the user's own.

export { bufferCount } from './buffer-count';
export { distinctUntilChanged } from './distinct-until-changed';
export { filter } from './filter';
export { map } from './map';
export { pairwise } from './pairwise';
export { scan } from './scan';
export { scanInto } from './scan-into';
export { startWith } from './start-with';
export { tap } from './tap';
export { withCell } from './with-cell';
export { withLatestFrom } from './with-latest-from';
