// The values of one item on the wire. A changed item has a bit for each value, eight to a byte, and
// each such byte is followed by the values that have changed. A new item has all its values.
//
// A value starts with a whole number. An even one is the difference between two integers, which for
// a rounded coordinate mostly takes one byte. An odd one says what else follows.
import { isSameValue } from '../../sim/replication';
import { decode, diff, encode, patch } from '../wire';
import { badItems, type ByteReader, type ByteWriter, fromZigzag, toZigzag } from './item-bytes';

const FLOAT_32 = 1;
const FLOAT_64 = 3;
/** A delta from `diff`, in MessagePack. */
const DATA = 5;
const FIRST_CONSTANT = 7;
const CONSTANTS: readonly unknown[] = [false, true, null, undefined];

/** Integers below this leave room for a difference, its sign and the even bit. */
const MAX_INTEGER = 2 ** 50;

const isInteger = (value: unknown): value is number =>
  Number.isInteger(value) && Math.abs(value as number) < MAX_INTEGER && !Object.is(value, -0);

export function writeChange(
  writer: ByteWriter,
  base: readonly unknown[],
  next: readonly unknown[],
): void {
  let maskAt = 0;
  for (let place = 0; place < next.length; place++) {
    if (!(place & 7)) {
      maskAt = writer.length;
      writer.byte(0);
    }
    if (isSameValue(base[place], next[place])) continue;
    writer.bytes[maskAt]! |= 1 << (place & 7);
    writeValue(writer, base[place], next[place]);
  }
}

export function readChange(reader: ByteReader, base: readonly unknown[]): unknown[] {
  let mask = 0;
  return base.map((value, place) => {
    if (!(place & 7)) mask = reader.byte();
    return mask & (1 << (place & 7)) ? readValue(reader, value) : value;
  });
}

export function writeValue(writer: ByteWriter, base: unknown, next: unknown): void {
  if (isInteger(next)) writer.whole(2 * toZigzag(isInteger(base) ? next - base : next));
  else if (typeof next === 'number') {
    const isShort = Math.fround(next) === next;
    writer.whole(isShort ? FLOAT_32 : FLOAT_64);
    writer.float(next, isShort ? 4 : 8);
  } else if (CONSTANTS.includes(next)) writer.whole(FIRST_CONSTANT + 2 * CONSTANTS.indexOf(next));
  else {
    writer.whole(DATA);
    writer.block(encode(diff(base, next)));
  }
}

export function readValue(reader: ByteReader, base: unknown): unknown {
  const code = reader.whole();
  if (code % 2 === 0) return (isInteger(base) ? base : 0) + fromZigzag(code / 2);
  if (code === FLOAT_32 || code === FLOAT_64) return reader.float(code === FLOAT_32 ? 4 : 8);
  if (code === DATA) return patch(base, decode(reader.block()));
  const constant = (code - FIRST_CONSTANT) / 2;
  if (constant >= CONSTANTS.length) throw badItems('a value is of no known kind');
  return CONSTANTS[constant];
}
