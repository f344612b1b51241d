export { hashData, hashTree } from './hash-data';
export { xxHash32, xxHashRange } from './xx-hash';
