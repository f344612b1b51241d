export {
  describe,
  fail,
  requireFinite,
  requireFunction,
  requireNonNegative,
  requireObject,
  requireObservable,
  requireOneOf,
  requirePositive,
  requireString,
  requireWhole,
} from './check';
export { requireKnownOptions } from './known-options';
