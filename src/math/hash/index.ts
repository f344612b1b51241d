// The hashes behind checksums: xxHash32 of bytes, and `hashData` of plain data. Start at
// hash-data.ts. Replay files store these hashes, so their values can never change.

export { hashData, hashTree } from './hash-data';
export { xxHash32, xxHashRange } from './xx-hash';
