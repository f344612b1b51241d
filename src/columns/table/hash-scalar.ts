// The JavaScript version of assembly/hash.ts. The two must give the same hash.
import { xxHashRange } from '../../math/hash';

const digests = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(16));

/**
 * Cuts the bytes in four and takes the xxHash32 of each quarter, then that of the four digests with
 * `seed`. The first three quarters are whole 16-byte stripes, and the last has the rest.
 *
 * A single xxHash waits on each multiplication in turn. With quarters, the SIMD kernel runs four
 * hashes at once.
 */
export function hashRun({ buffer, byteOffset, length }: Uint8Array, seed: number): number {
  const view = new DataView(buffer, byteOffset, length);
  const quarter = (length >>> 6) * 16;
  for (let i = 0; i < 4; i++) {
    const end = i < 3 ? (i + 1) * quarter : length;
    digests.setUint32(i * 4, xxHashRange(view, i * quarter, end, 0), true);
  }
  return xxHashRange(digests, 0, 16, seed);
}
