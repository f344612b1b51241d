import fc from 'fast-check';
import { hashData } from 'tickstream/math';
import { describe, expect, it } from 'vitest';
import { decode, encode } from '../../../src/net/wire/codec';
import { diff, patch } from '../../../src/net/wire/delta';
import { NetError } from '../../../src/net/transport/net-error';
import { anyDamage, anyData, nest, spell } from './any-data';

/** Checks a delta as it would travel, and gives its size. */
function send(base: unknown, next: unknown) {
  const bytes = encode(diff(base, next));
  const received = decode(encode(base));
  const before = spell(received);
  expect(spell(patch(received, decode(bytes)))).toBe(spell(next));
  expect(spell(received)).toBe(before);
  return bytes.length;
}

const times = <T>(length: number, make: (index: number) => T) =>
  Array.from({ length }, (_, index) => make(index));
const without = (list: unknown[], place: number) => list.filter((_, index) => index !== place);
const body = (index: number) => ({ name: `body ${index}`, x: index + 0.1, y: index + 0.2 });
const entity = (id: number) => ({ id, ...body(id) });

/** A value, and the same with parts changed, added, removed and moved at any depth. */
const anyChange = fc.tuple(anyData, fc.gen()).map(([base, gen]) => {
  const roll = (most: number) => gen(fc.nat, most);
  function shuffle<T>(parts: T[], fresh: () => T) {
    if (!roll(2)) parts.splice(roll(parts.length), 0, ...parts.splice(roll(parts.length), 2));
    if (!roll(2)) parts.splice(roll(parts.length), roll(2), ...times(roll(2), fresh));
    return parts;
  }
  const fresh = () => gen(() => anyData);
  function change(value: unknown): unknown {
    if (!roll(9)) return fresh();
    if (typeof value !== 'object' || !value) return value;
    if (Array.isArray(value)) return shuffle(value.map(change), fresh);
    if (ArrayBuffer.isView(value)) {
      const array = value as Uint8Array;
      const Kind = array.constructor as Uint8ArrayConstructor;
      return Kind.from(shuffle([...array], () => new Kind(1)[0]!));
    }
    const fields = Object.entries(value).map(([key, part]) => [key, change(part)]);
    return Object.fromEntries(shuffle(fields, () => [`k${roll(3)}`, fresh()]));
  }
  return [base, change(base)] as const;
});

describe('diff and patch', () => {
  it('rebuild any value from any other, and from a relative', () => {
    const pairs = fc.oneof(fc.tuple(anyData, anyData), anyChange, anyChange);
    fc.assert(
      fc.property(pairs, ([base, next]) => void send(base, next)),
      { seed: 7, numRuns: 300 },
    );
  });

  it('rebuild lists and bytes that repeat themselves', () => {
    const list = fc.array(fc.nat(2), { maxLength: 12 });
    const stretch = (runs: number[]) => Uint8Array.from(runs.flatMap((n) => times(11, () => n)));
    const property = fc.property(list, list, (base, next) => {
      send(base, next);
      send(stretch(base), stretch(next));
    });
    fc.assert(property, { seed: 7, numRuns: 200 });
  });

  it('send one byte for no change, and share all that is unchanged', () => {
    const base = { still: [body(0)], bytes: new Uint8Array(9), list: times(9, entity) };
    const next = structuredClone(base);
    expect(send(base, next)).toBe(1);
    expect(patch(base, diff(base, next))).toBe(base);

    next.list.splice(2, 1);
    const patched = patch(base, diff(base, next)) as typeof base;
    expect(patched.still).toBe(base.still);
    expect(patched.bytes).toBe(base.bytes);
    expect(patched.list[5]).toBe(base.list[6]);
  });

  it('keep the order of keys, and undefined fields', () => {
    send({ a: 1, b: 2, c: 3 }, { c: 3, a: 1, b: 2 });
    send({ a: undefined, b: 1, c: 2 }, { a: 1, b: undefined, c: 3 });
    send({ a: 1 }, { a: 1, ['__proto__']: { polluted: true } });
  });

  it('fit the deepest state in a message', () => {
    for (const core of [[], { a: 1, b: 2 }, Uint8Array.of(1)]) {
      const [base, next] = [[nest(63, { a: 1 })], [nest(63, core)]];
      const [delta] = decode(encode([diff(base, next)])) as unknown[];
      expect(patch(base, delta)).toEqual(next);
    }
  });
});

describe('the size of a delta', () => {
  it('holds no names', () => {
    expect(send({ velocity: 1, position: 2 }, { velocity: 1, position: 3 })).toBe(3);
  });

  it.each([
    ['entities', entity],
    ['objects with no id', body],
    ['numbers', (index: number) => index + 0.5],
  ])('is small when one of 1,000 %s comes, goes or moves', (_, make) => {
    const base = times<unknown>(1000, make);
    const inserted = [...base.slice(0, 500), make(-1), ...base.slice(500)];
    const one = encode(make(-1)).length;
    expect(send(base, inserted)).toBeLessThan(one + 6);
    expect(send(inserted, base)).toBeLessThan(6);
    expect(send(base, without(inserted, 100))).toBeLessThan(one + 12);
    expect(send(base, Object.assign(base.slice(0, -1), { 3: base.at(-1) }))).toBeLessThan(one + 20);
  });

  it('follows entities by id while they all move', () => {
    const base = times(100, entity);
    const moved = base.map((each) => ({ ...each, x: each.x + 1 }));
    expect(send(base, without(moved, 10))).toBeLessThan(send(base, moved));
  });

  it('is small when a marker crosses a grid', () => {
    const grid = times(1000, (index) => index % 3);
    const base = Object.assign([...grid], { 10: 9, 11: 8 });
    expect(send(base, Object.assign([...grid], { 900: 9 }))).toBeLessThan(12);
  });

  it('is small for sparse changes to a typed array, and never much more than the array', () => {
    const base = Float64Array.from({ length: 1000 }, (_, index) => Math.sqrt(index));
    expect(send(base, Object.assign(base.slice(), { 3: 0.1, 900: 0.2 }))).toBeLessThan(30);
    const other = base.map((value) => value + Math.PI);
    expect(send(base, other)).toBeLessThanOrEqual(encode(other).length);
  });

  it('is small when every column of a table gains or loses rows', () => {
    const table = (rows: number) => {
      const columns = times(6, (column) => times(rows, (row) => Math.sin(column * 1000 + row)));
      return new Uint8Array(Float32Array.from(columns.flat()).buffer);
    };
    expect(send(table(500), table(502))).toBeLessThan(6 * 16);
    expect(send(table(502), table(500))).toBeLessThan(6 * 8);
  });
});

describe('patch', () => {
  it.each([
    [1, undefined, 'it is missing'],
    [1, [0, 1], 'it edits a value that has no parts'],
    [[1], [0], 'an edit has no payload'],
    [[1], [-3, 1], 'an edit has no place'],
    [[1], [3, 1], 'an edit is past the end'],
    [[1], [2, 2], 'an edit is past the end'],
    [[1], [2 ** 52, 1], 'an edit is past the end'],
    [[1], [2, -1], 'a removal has no count'],
    [{ a: 1 }, [1, ['a', 2]], 'it gives an object the same field twice'],
    [{ a: 1 }, [1, ['b', 1, 2]], 'a new field is not a key and a value'],
    [new Uint8Array(1), [1, 2 ** 30], 'an edit to a typed array has no bytes'],
    [new Uint8Array(1), [0, new Uint8Array(2)], 'an edit is past the end'],
    [new Int32Array(1), [2, 1], 'it leaves part of an element in the Int32Array'],
  ])('refuses a delta that does not fit: %#', (base, delta, cause) => {
    const message = `a delta does not fit its base: ${cause}`;
    expect(() => patch(base, delta)).toThrow(new NetError('malformed', message));
  });

  it('makes no more than the base and the delta of a wrong or damaged delta, or refuses it', () => {
    const outcomes = { patched: 0, refused: 0 };
    const property = fc.property(anyChange, anyData, anyDamage, ([base, next], other, damage) => {
      const bytes = encode(diff(base, next));
      const trials = [
        [base, damage(bytes)],
        [other, bytes],
        [base, encode(other)],
      ] as const;
      for (const [value, delta] of trials) {
        const before = hashData(value);
        let result;
        try {
          result = patch(value, decode(delta));
        } catch (error) {
          expect(error).toMatchObject({ name: 'NetError', fault: 'malformed' });
          outcomes.refused++;
          continue;
        }
        outcomes.patched++;
        expect(encode(result).length).toBeLessThanOrEqual(encode(value).length + delta.length + 4);
        expect(hashData(value)).toBe(before);
      }
    });
    fc.assert(property, { seed: 7, numRuns: 250 });
    expect(Math.min(outcomes.patched, outcomes.refused)).toBeGreaterThan(100);
  });
});
