export { DataError, MAX_DEPTH, notData, pathOf, pathStep, symbolKey, tooDeep } from './data-error';
export {
  findSymbolKey,
  isPlainArray,
  isPlainObject,
  objectOf,
  startsWithDigit,
} from './plain-data';
export { sortedKeys } from './sorted-keys';
export { bytesOf, TYPED_KINDS, typedArrayKind, typedArrayOf } from './typed-arrays';
