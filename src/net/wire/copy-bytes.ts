/**
 * Copies a part of some bytes. For the few bytes of an input this is faster than `slice`, and unlike a
 * `Buffer`'s `slice` it never returns a view.
 */
export function copyBytes(source: Uint8Array, start: number, length: number): Uint8Array {
  const copy = new Uint8Array(length);
  for (let i = 0; i < length; i++) copy[i] = source[start + i]!;
  return copy;
}
