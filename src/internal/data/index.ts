// Plain data is the set of values that can be hashed, copied and sent. Start at plain-data.ts,
// which recognises those values. data-error.ts explains to users why another value was refused.
// json-values.ts spells what JSON lacks, for the stored formats.

export {
  DataError,
  MAX_DEPTH,
  notDataError,
  pathOf,
  pathStep,
  symbolKeyError,
  tooDeepError,
} from './data-error';
export { fromJsonValue, toJsonValue } from './json-values';
export {
  findSymbolKey,
  isPlainArray,
  isPlainObject,
  objectOf,
  startsWithDigit,
} from './plain-data';
export { sortedKeys } from './sorted-keys';
export { bytesOf, TYPED_KINDS, typedArrayKind, typedArrayOf } from './typed-arrays';
