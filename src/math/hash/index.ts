export { DataError, hashData, hashTree, MAX_DEPTH } from './hash-data';
export { xxHash32, xxHashRange } from './xx-hash';
