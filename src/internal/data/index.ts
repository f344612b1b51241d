export { DataError, MAX_DEPTH, notData, pathOf, symbolKey, tooDeep } from './data-error';
export { bytesOf, objectOf, startsWithDigit, TYPED_KINDS, typedArrayOf } from './data-parts';
export { findSymbolKey, isPlainArray, isPlainObject, pathStep, typedArrayKind } from './plain-data';
export { sortedKeys } from './sorted-keys';
