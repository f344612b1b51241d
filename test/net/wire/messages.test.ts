import { describe, expect, it } from 'vitest';
import { decode, encode } from '../../../src/net/wire/codec';
import { isWhole, listOf, optional, orNull, structOf } from '../../../src/net/wire/field-types';
import { MessageCodec } from '../../../src/net/wire/messages';

const span = structOf({ from: isWhole, to: orNull(isWhole) });
const codec = new MessageCodec({
  spans: [1, { one: orNull(span), many: optional(listOf(span)), last: optional(isWhole) }],
} as const);

describe('a struct in a message', () => {
  it.each([
    [{ one: { to: 3, from: 2 } }, [1, [2, 3]]],
    [{ one: null, many: [{ from: 4, to: null }] }, [1, null, [[4, null]]]],
    [{ one: null, last: 5 }, [1, null, null, 5]],
  ])('is %j in code, and %j on the wire', (fields, wire) => {
    const message = { type: 'spans', ...fields } as const;
    expect(decode(codec.write(message))).toEqual(wire);
    expect(codec.read(encode(wire))).toEqual(message);
  });

  it('ignores the items that a later release adds', () => {
    expect(codec.read(encode([1, [2, 3, 4]])).one).toEqual({ from: 2, to: 3 });
  });

  it.each([[[2]], [[-2, 3]], [{ from: 2, to: 3 }], [2]])('refuses %j', (bad) => {
    expect(() => codec.read(encode([1, bad]))).toThrow('the spans message has a bad one');
    expect(() => codec.read(encode([1, null, [bad]]))).toThrow('the spans message has a bad many');
  });
});
