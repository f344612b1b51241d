import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import xxhash from 'xxhash-wasm';
import { xxHash32 } from '../../../src/math/hash/xx-hash';

const reference = await xxhash();

describe('xxHash32', () => {
  it.each([
    ['', 0, 0x02cc5d05],
    ['', 0x9e3779b1, 0x36b78ae7],
    ['a', 0, 0x550d7456],
    ['abc', 0, 0x32d153ff],
    ['Nobody inspects the spammish repetition', 0, 0xe2293b2f],
  ])('gives the known hash of %j with the seed %d', (text, seed, hash) => {
    expect(xxHash32(new TextEncoder().encode(text), seed)).toBe(hash);
  });

  it('agrees with xxhash-wasm at any length, alignment and seed', () => {
    const arrays = fc.uint8Array({ maxLength: 200, size: 'max' });
    const seeds = fc.integer({ min: 0, max: 2 ** 32 - 1 });
    const property = fc.property(arrays, fc.nat(4), seeds, (array, start, seed) => {
      const bytes = array.subarray(start, -1);
      expect(xxHash32(bytes, seed)).toBe(reference.h32Raw(bytes, seed));
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it('takes a Buffer, shared memory and bytes from another realm', () => {
    const shared = new Uint8Array(new SharedArrayBuffer(1)).fill(97);
    const all = [Buffer.from('a'), shared, runInNewContext('Uint8Array.of(97)')];
    expect(all.map((bytes) => xxHash32(bytes))).toEqual([0x550d7456, 0x550d7456, 0x550d7456]);
  });

  it.each(['abc', [1], new Uint16Array(1), new ArrayBuffer(1), null])('refuses %o', (bytes) => {
    expect(() => xxHash32(bytes as never)).toThrow('xxHash32: bytes must be a Uint8Array, got');
  });

  it.each([-1, 0.5, 2 ** 32, NaN, '1', 1n])('refuses the seed %o', (seed) => {
    expect(() => xxHash32(new Uint8Array(), seed as never)).toThrow(
      'xxHash32: seed must be a whole number from 0 to 4294967295, got',
    );
  });
});
