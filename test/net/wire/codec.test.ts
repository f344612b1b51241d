import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { hashData } from 'tickstream/math';
import { describe, expect, it } from 'vitest';
import { decode, encode } from '../../../src/net/wire/codec';
import { NetError } from '../../../src/net/transport/net-error';
import { anyDamage, anyData, AWKWARD_TEXTS, nest, spell, TYPED_ARRAYS } from './any-data';

const carry = (value: unknown) => decode(encode(value));
const hex = (text: string) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const refusal = (fault: string, message: string) =>
  expect.objectContaining({ name: 'NetError', fault, message: expect.stringContaining(message) });

describe('encode and decode', () => {
  it('carry any plain data exactly', () => {
    const property = fc.property(anyData, (value) => {
      expect(spell(carry(value))).toBe(spell(value));
      expect(hashData(carry(value))).toBe(hashData(value));
    });
    fc.assert(property, { seed: 7, numRuns: 250 });
  });

  it('keep the format that earlier releases read', () => {
    const value = [3, { a: 0.5 }, Uint8Array.of(7), Int16Array.of(1), -0, '\ud800'];
    const bytes = '96 03 81a161cb3fe0000000000000 c40107 d5040100 c7007f a901225c756438303022';
    expect(Buffer.from(encode(value))).toEqual(hex(bytes));
  });

  it('carry the edges of numbers', () => {
    const numbers = [0.1, 5e-324, Infinity, 0, 2 ** 31, 2 ** 32, 2 ** 53 - 1, 2 ** 53, 2 ** 64];
    for (const number of numbers) expect(carry([number, -number])).toEqual([number, -number]);
  });

  it('carry awkward text, as a value and as an own key', () => {
    for (const text of AWKWARD_TEXTS) {
      const value = { before: text, [text]: { polluted: true }, after: 1 };
      expect(spell(carry(value))).toBe(spell(value));
    }
    expect({}).not.toHaveProperty('polluted');
  });

  it('keep undefined fields', () => {
    expect(carry({ a: undefined, b: { c: undefined, d: -0 } })).toStrictEqual({
      a: undefined,
      b: { c: undefined, d: -0 },
    });
  });

  it('carry views, Buffers, bare objects and data from another realm', () => {
    const value = [
      Float64Array.of(1, NaN, 3).subarray(1),
      Buffer.from('abc').subarray(1),
      Object.assign(Object.create(null), { a: 1 }),
      runInNewContext('({ a: [Uint8Array.of(1), Int32Array.of(2)] })'),
    ];
    expect(hashData(carry(value))).toBe(hashData(value));
  });

  it('give typed arrays memory of their own, even out of a Buffer', () => {
    const arrays = TYPED_ARRAYS.map((Kind) => new Kind(new Uint8Array(16).fill(1).buffer));
    const bytes = Buffer.from(encode(arrays));
    const decoded = decode(bytes) as Uint8Array[];
    bytes.fill(0);
    expect(spell(decoded)).toBe(spell(arrays));
    for (const { buffer } of decoded) expect(buffer.byteLength).toBe(16);
  });

  it('carry the deepest state inside a message, and no more', () => {
    expect(carry(nest(72, 1))).toEqual(nest(72, 1));
    expect(() => encode(nest(73, 1))).toThrow('is nested more than 72 deep');
    for (const bytes of ['91'.repeat(72) + '90', '81a0'.repeat(100_000)]) {
      expect(() => decode(hex(bytes))).toThrow(refusal('limit', 'nested more than 72 deep'));
    }
  });
});

describe('encode', () => {
  it('changes neither its value nor an earlier result', () => {
    const value = { a: ['\ud800', -0, Int8Array.of(1)] };
    const before = spell(value);
    const bytes = encode(value);
    encode('x'.repeat(100));
    expect([spell(value), spell(decode(bytes))]).toEqual([before, before]);
  });

  it.each([
    [{ a: [0, NaN] }, 'encode: value.a[1] is NaN'],
    [[undefined], 'encode: value[0] is undefined'],
    [[{ [Symbol('tag')]: 1 }], 'encode: value[0] has the key Symbol(tag)'],
    [{ at: new Date() }, 'encode: value.at is a Date'],
    [1n, 'encode: value is a bigint'],
  ])('names what is not plain data: %#', (value, message) => {
    expect(() => encode(value)).toThrow(message);
  });
});

describe('decode', () => {
  it.each([
    ['nothing', '', 'cut short'],
    ['two values', '01 02', 'bytes past its end'],
    ['the unused type', 'c1', 'not plain data in MessagePack'],
    ['NaN', '91 cb7ff8000000000000', 'NaN'],
    ['a short NaN', '81a161 ca7fc00000', 'NaN'],
    ['a date', 'd6ff00000001', 'extension -1'],
    ['an unknown extension', 'd47200', 'extension 114'],
    ['half of a double', 'd60800000000', '4 bytes of extension 8'],
    ['a number as a key', '81 01 01', 'a key that is not a string'],
    ['a bare __proto__', '81 a95f5f70726f746f5f5f 80', 'not plain data in MessagePack'],
    ['an array marked as text', 'a3 015b5d', 'a mark with no text'],
    ['a promise of a long array', 'dd01ffffff', 'cut short'],
    ['many such promises', 'dcffff'.repeat(70) + '00'.repeat(65_535), 'cut short'],
    ['a promise of a large object', 'dfffffffff', 'cut short'],
    ['a promise of many bytes', 'c6ffffffff', 'cut short'],
    ['half of a length', 'dc00', 'cut short'],
  ])('refuses %s, and reads the next message', (_, bytes, message) => {
    expect(() => decode(hex(bytes))).toThrow(refusal('malformed', message));
    expect(carry({ a: [1] })).toEqual({ a: [1] });
  });

  it('does not spend a thousand slots on the key "1000"', () => {
    const bytes = encode(Array.from({ length: 5000 }, () => JSON.parse('{"1000":0}')));
    gc!();
    const before = process.memoryUsage().heapUsed;
    const objects = decode(bytes);
    gc!();
    expect(process.memoryUsage().heapUsed - before).toBeLessThan(100 * bytes.length);
    expect(objects).toHaveLength(5000);
  });

  it('gives plain data or a NetError, for arbitrary and for damaged bytes', () => {
    const damaged = fc.tuple(anyData, anyDamage).map(([value, damage]) => damage(encode(value)));
    const outcomes = { read: 0, refused: 0 };
    const property = fc.property(fc.oneof(fc.uint8Array(), damaged), (bytes) => {
      let value;
      try {
        value = decode(bytes);
      } catch (error) {
        outcomes.refused++;
        return error instanceof NetError;
      }
      outcomes.read++;
      return hashData(carry(value)) === hashData(value);
    });
    fc.assert(property, { seed: 7, numRuns: 1500 });
    expect(Math.min(outcomes.read, outcomes.refused)).toBeGreaterThan(100);
  });
});
