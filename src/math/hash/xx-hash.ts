import { typedArrayKind } from '../../internal/data';
import { fail } from '../../internal/validate';

const PRIME_1 = 0x9e3779b1 | 0;
const PRIME_2 = 0x85ebca77 | 0;
const PRIME_3 = 0xc2b2ae3d | 0;
const PRIME_4 = 0x27d4eb2f;
const PRIME_5 = 0x165667b1;

/**
 * The 32-bit xxHash (XXH32) of some bytes, as an unsigned number. The hash detects accidents, not
 * forgery.
 *
 *     xxHash32(new TextEncoder().encode('abc')); // 0x32d153ff
 *
 * @param seed - A whole number from 0 to 2^32 - 1, such as the hash of the bytes before these.
 */
export function xxHash32(bytes: Uint8Array, seed = 0): number {
  if (typedArrayKind(bytes) !== 'Uint8Array') fail('xxHash32', 'bytes', 'a Uint8Array', bytes);
  if (typeof seed !== 'number' || seed >>> 0 !== seed) {
    fail('xxHash32', 'seed', 'a whole number from 0 to 4294967295', seed);
  }
  const { buffer, byteOffset, length } = bytes;
  return xxHashRange(new DataView(buffer, byteOffset, length), 0, length, seed);
}

/** `xxHash32` of the bytes from `start` up to `end`, with no checks and no new view. */
export function xxHashRange(view: DataView, start: number, end: number, seed: number): number {
  let at = start;
  let hash = (seed + PRIME_5) | 0;

  if (end - start >= 16) {
    let a = (seed + PRIME_1 + PRIME_2) | 0;
    let b = (seed + PRIME_2) | 0;
    let c = seed | 0;
    let d = (seed - PRIME_1) | 0;
    for (const last = end - 16; at <= last; at += 16) {
      a = round(a, view.getInt32(at, true));
      b = round(b, view.getInt32(at + 4, true));
      c = round(c, view.getInt32(at + 8, true));
      d = round(d, view.getInt32(at + 12, true));
    }
    hash = (rotate(a, 1) + rotate(b, 7) + rotate(c, 12) + rotate(d, 18)) | 0;
  }

  hash = (hash + end - start) | 0;
  for (; at + 4 <= end; at += 4) {
    hash = Math.imul(rotate(hash + Math.imul(view.getInt32(at, true), PRIME_3), 17), PRIME_4);
  }
  for (; at < end; at++) {
    hash = Math.imul(rotate(hash + Math.imul(view.getUint8(at), PRIME_5), 11), PRIME_1);
  }

  hash = Math.imul(hash ^ (hash >>> 15), PRIME_2);
  hash = Math.imul(hash ^ (hash >>> 13), PRIME_3);
  return (hash ^ (hash >>> 16)) >>> 0;
}

/**
 * `PRIME_2` and `PRIME_1` are inlined here, because a bundler may turn a `const` into a slower
 * `var`.
 */
function round(lane: number, word: number): number {
  const sum = (lane + Math.imul(word, 0x85ebca77)) | 0;
  return Math.imul((sum << 13) | (sum >>> 19), 0x9e3779b1);
}

function rotate(word: number, bits: number): number {
  return (word << bits) | (word >>> (32 - bits));
}
