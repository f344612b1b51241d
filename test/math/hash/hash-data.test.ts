import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import xxhash from 'xxhash-wasm';
import { DataError } from '../../../src/internal/data/data-error';
import { hashData, hashTree } from '../../../src/math/hash/hash-data';

const reference = await xxhash();

const bytesOf = (array: ArrayBufferView) =>
  new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
const word = (value: number) => bytesOf(Int32Array.of(value));
const text = (value: string) => join(word(value.length), Buffer.from(value, 'utf16le'));
const join = (...parts: (number | Uint8Array)[]): Uint8Array =>
  Buffer.concat(parts.map((part) => (typeof part === 'number' ? Uint8Array.of(part) : part)));

/** The encoding as the doc comment gives it. */
function encode(value: any): Uint8Array {
  if (value === null || typeof value === 'boolean') return join([null, false, true].indexOf(value));
  if (typeof value === 'number') {
    const fits = Number.isInteger(value) && value >= -(2 ** 31) && value < 2 ** 31;
    return fits ? join(3, word(value)) : join(4, bytesOf(Float64Array.of(value)));
  }
  if (typeof value === 'string') return join(5, text(value));
  if (Array.isArray(value)) return join(6, word(value.length), ...value.map(encode));
  if (ArrayBuffer.isView(value)) {
    return join(8, text(value.constructor.name), word(value.byteLength), bytesOf(value));
  }
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  const fields = keys.sort().flatMap((key) => [text(key), encode(value[key])]);
  return join(7, word(keys.length), ...fields);
}

const { data } = fc.letrec((tie) => ({
  data: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, true, false, -0, Infinity, 2 ** 31, -(2 ** 31), '\ud800'),
    fc.integer(),
    fc.double({ noNaN: true }),
    fc.string({ unit: 'binary' }),
    fc.oneof(fc.float32Array(), fc.uint8Array(), fc.bigInt64Array()),
    fc.array(tie('data'), { maxLength: 4 }),
    fc.dictionary(
      fc.constantFrom('x', 'y', 'Z', '', '10', '9', '😀', '\uffff', '__proto__'),
      fc.option(tie('data'), { nil: undefined }),
    ),
  ),
}));

const nest = (depth: number): unknown => (depth ? [nest(depth - 1)] : 0);

function errorOf(state: unknown): DataError {
  try {
    hashTree('checksum', 'state', state);
  } catch (error) {
    if (error instanceof DataError) return error;
    throw error;
  }
  throw new Error('it was hashed');
}

class Body {
  constructor(readonly state: unknown) {}
}

describe('hashData', () => {
  it('keeps the values that replay files hold', () => {
    const state = { tick: 7, ships: [{ x: -1.5, name: 'Ægir', on: true }], map: Int16Array.of(-2) };
    expect([null, 0, 0.1, 'a', [], {}, state].map(hashData)).toMatchInlineSnapshot(`
      [
        3479547966,
        1755721462,
        2000514206,
        3027203656,
        891935172,
        2814623038,
        1271371681,
      ]
    `);
  });

  it('is the xxHash32 of the documented encoding', () => {
    const property = fc.property(data, (value) => {
      expect(hashData(value)).toBe(reference.h32Raw(encode(value)));
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('stays so for more shapes than it caches, and more bytes than it keeps', () => {
    const shapes = Array.from({ length: 600 }, (_, i) => [
      { [`z${i}`]: 1, a: 2 },
      { z: 1, [`a${i}`]: 2 },
    ]);
    const wide = Object.fromEntries(shapes.map((_, i) => [`k${i}`, i]));
    for (const value of [shapes, wide, [1, new Uint8Array(2 ** 23).fill(1), 'end'], shapes]) {
      expect(hashData(value)).toBe(reference.h32Raw(encode(value)));
    }
  });

  it.each([
    ['key order', { a: 1, b: 2 }, { b: 2, a: 1 }],
    ['the sign of zero', [-0], [0]],
    ['an undefined field', { a: 1, b: undefined }, { a: 1 }],
    ['a null prototype', Object.assign(Object.create(null), { a: 1 }), { a: 1 }],
    ['the realm', runInNewContext('({ a: [Int8Array.of(1)] })'), { a: [Int8Array.of(1)] }],
    ['being a Buffer', Buffer.from([1, 2]), Uint8Array.of(1, 2)],
    ['what lies around a view', Int16Array.of(1, 2, 3).subarray(1, 2), Int16Array.of(2)],
    ['sharing', Array(2).fill({ a: 1 }), [{ a: 1 }, { a: 1 }]],
  ])('ignores %s', (_, a, b) => {
    expect(hashData(a)).toBe(hashData(b));
  });

  it('tells apart values that look alike', () => {
    const values = [
      [null, false, 0, '', '0', [], {}, [[]], [null], [0], { 0: 0 }, { 0: null }],
      [Infinity, -Infinity, 2 ** 32, 2 ** 31, -(2 ** 31), Number.MIN_VALUE],
      [['a', 'b'], ['ab', ''], ['ab'], { a: 'b' }, [[1], 2], [[1, 2]], [1, [2]]],
      [{ a: { b: 1 }, c: 2 }, { a: { b: 1, c: 2 } }, '\ud800', '\ud801', '\ufffd'],
      [Uint8Array.of(0), Int8Array.of(0), Uint8ClampedArray.of(0), Uint8Array.of(0, 0)],
      [Float32Array.of(0), Float32Array.of(-0), Float32Array.of(NaN), Int32Array.of(0)],
    ].flatMap((group): unknown[] => group);
    expect(new Set(values.map(hashData)).size).toBe(values.length);
  });

  it('names itself and the value in an error', () => {
    expect(() => hashData(undefined)).toThrow(
      'hashData: value is undefined, which is not plain data. Use null',
    );
  });
});

describe('hashTree', () => {
  it.each([
    ['NaN', NaN],
    ['a bigint', 1n],
    ['a function', () => 1],
    ['a symbol', Symbol()],
    ['a Map', new Map()],
    ['a Set', new Set()],
    ['a Date', new Date(0)],
    ['an instance of Body', new Body(1)],
    ['an instance of Path', new (class Path extends Array {})()],
    ['an instance of DataView', new DataView(new ArrayBuffer(1))],
    ['an object with a prototype of its own', Object.create({ a: 1 })],
    ['an object with a prototype of its own', Object.create(Object.create(null))],
  ])('refuses %s by its path', (what, x) => {
    const error = errorOf({ a: nest(9), players: [0, 0, { 'a b': { x } }] });
    expect(error).toBeInstanceOf(TypeError);
    expect(error.path).toBe('state.players[2]["a b"].x');
    expect(error.message).toContain(
      `checksum: ${error.path} is ${what}, which is not plain data. `,
    );
  });

  it('refuses undefined and holes in an array', () => {
    expect([errorOf([0, undefined]).path, errorOf(Array(1)).path]).toEqual([
      'state[1]',
      'state[0]',
    ]);
  });

  it('names both ends of a cycle', () => {
    const team = { players: [{}] };
    team.players.push({ team });
    expect(errorOf({ team }).message).toBe(
      'checksum: state.team.players[1].team is state.team again, which makes a cycle. ' +
        'Refer to it by an id or an index',
    );
  });

  it('takes 64 levels and no more', () => {
    expect(hashData(nest(64))).toBe(reference.h32Raw(encode(nest(64))));
    expect(errorOf(nest(65)).message).toContain(`state${'[0]'.repeat(64)} is nested more than 64`);
  });

  it('asks hashOther about the rest, which may hash in turn', () => {
    const hashOther = (value: object) =>
      value instanceof Body ? hashData(value.state) : undefined;
    const hash = (state: unknown) => hashTree('checksum', 'state', state, hashOther);
    const encoding = join(6, word(3), encode('a'), 9, word(hashData([1])), encode('z'));
    expect(hash(['a', new Body([1]), 'z'])).toBe(reference.h32Raw(encoding));
    expect(() => hash([new Body(1), new Map()])).toThrow('state[1] is a Map');
    expect(hashTree('checksum', 'state', new Map(), () => 0)).toBe(
      reference.h32Raw(join(9, word(0))),
    );
  });

  it('is unharmed by a call that failed', () => {
    const before = hashData({ a: 1 });
    errorOf({ a: 'text', b: NaN });
    expect(hashData({ a: 1 })).toBe(before);
  });
});
