// The checks that public functions run on their arguments, and the wording of their errors.
export {
  describe,
  fail,
  requireFinite,
  requireFunction,
  requireKnownOptions,
  requireNonNegative,
  requireObject,
  requireObservable,
  requireOneOf,
  requirePositive,
  requireString,
  requireWhole,
} from './check';
