import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decode, encode } from '../../../src/net/wire/codec';
import { decodeList, Encoded, encodeList } from '../../../src/net/wire/codec-list';
import { anyDamage, anyData } from './any-data';

/** On each side of every width that a number can have, and of those that are left to the library. */
const EDGES = [0, 2 ** 7, 2 ** 8, 2 ** 16, 2 ** 31, 2 ** 32].flatMap((edge) => [edge - 1, edge]);
const anyFlatPart = fc.oneof(
  fc.constantFrom(...EDGES, -0, 0.5, -0.5, 2 ** 53, Infinity, null, true, false),
  fc.nat(),
  fc.constantFrom(0, 1, 255, 256).map((length) => Uint8Array.from({ length }, (_, i) => i + 7)),
);
/** Lists in lists, on each side of the depth that is left to the library. */
const anyNestedPart = fc
  .tuple(fc.array(anyFlatPart, { maxLength: 3 }), fc.nat(5))
  .map(([list, depth]) => Array.from({ length: depth }).reduce((inner) => [inner], list));
const anyList = fc.array(fc.oneof({ arbitrary: anyFlatPart, weight: 4 }, anyNestedPart), {
  maxLength: 17,
  size: 'max',
});

function outcome(read: () => unknown) {
  try {
    return { value: read() };
  } catch (error) {
    return { error: String(error) };
  }
}

describe('encodeList', () => {
  it('writes what the library does', () => {
    const property = fc.property(anyList, (parts) => {
      expect(Buffer.from(encodeList(parts)).equals(encode(parts))).toBe(true);
    });
    fc.assert(property, { seed: 7, numRuns: 1000 });
  });

  it.each([NaN, undefined, new Date(0)])('refuses %s, and names its place', (value) => {
    expect(() => encodeList([1, [value]])).toThrow('value[1][0]');
  });

  it('writes what the library does when a part has been encoded beforehand', () => {
    const lists = fc.array(fc.oneof(anyFlatPart, anyData), { minLength: 1, maxLength: 17 });
    const property = fc.property(lists, fc.nat(), (parts, place) => {
      const at = place % parts.length;
      const bytes = encodeList(parts.map((part, i) => (i === at ? new Encoded(part) : part)));
      expect(bytes).toEqual(encode(parts));
    });
    fc.assert(property, { seed: 7, numRuns: 200 });
  });

  it.each([0, 1, 15, 16, 256])('and for a list of %i encoded items', (length) => {
    const items = Array.from({ length }, (_, tick) => [tick, { type: 'hit' }]);
    const bytes = encodeList([...EDGES, items.map((item) => new Encoded(item))]);
    expect(bytes).toEqual(encode([...EDGES, items]));
  });
});

describe('decodeList', () => {
  it('reads what the library does, wherever in a buffer the message lies', () => {
    const property = fc.property(anyList, (parts) => {
      const message = Buffer.concat([Buffer.of(1, 2, 3), encode(parts), Buffer.of(4)]);
      expect(decodeList(message.subarray(3, -1))).toStrictEqual(parts);
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
  });

  it('and agrees with it on damaged bytes, errors included', () => {
    const damaged = fc.tuple(anyList, anyDamage).map(([list, damage]) => damage(encode(list)));
    const property = fc.property(fc.oneof(damaged, fc.uint8Array()), (bytes) => {
      expect(outcome(() => decodeList(bytes))).toEqual(outcome(() => decode(bytes)));
    });
    fc.assert(property, { seed: 7, numRuns: 1000 });
  });

  it('refuses NaN', () => {
    const message = Uint8Array.of(0x91, 0xcb, 0x7f, 0xf8, 0, 0, 0, 0, 0, 0);
    expect(() => decodeList(message)).toThrow('a message holds NaN');
  });

  it('copies the bytes in an inner list, even from a Buffer', () => {
    const message = Buffer.from(encode([3, [Uint8Array.of(1, 2)]]));
    const list = decodeList(message);
    message.fill(0);
    expect(list).toStrictEqual([3, [Uint8Array.of(1, 2)]]);
  });

  it('does not copy the bytes in a flat list', () => {
    const message = encode([3, Uint8Array.of(1, 2)]);
    const [, bytes] = decodeList(message) as [number, Uint8Array];
    expect(bytes.buffer).toBe(message.buffer);
  });
});
