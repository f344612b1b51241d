import { isPlainArray } from '../../internal/data';
import { decode, encode } from './codec';
import { copyBytes } from './copy-bytes';

// A fast path for messages, of which a server handles tens of thousands a second. Most are lists of
// numbers, flags, bytes and further such lists, which need none of the passes that `encode` and
// `decode` add. The library also cannot splice in bytes that are already encoded, so it would encode
// a shared snapshot again for each seat. The bytes are the library's, and it handles all other values.

const [LIST, LIST_16, NIL, FALSE, TRUE] = [0x90, 0xdc, 0xc0, 0xc2, 0xc3];
const [BYTES_8, BYTES_16, FLOAT_64] = [0xc4, 0xc5, 0xcb];
/** The type bytes of whole numbers in one, two and four bytes follow each other. */
const [UINT_8, UINT_32] = [0xcc, 0xce];
/** A number or a list's length below these bounds is stored in the type byte itself. */
const [SMALL_NUMBER, SHORT_LIST] = [0x80, 16];
/** The fast path leaves longer lists and bytes, and deeper lists, to the library. */
const [MAX_LENGTH, MAX_LIST_DEPTH] = [0xffff, 4];

/** Converts between a float and its bytes. */
const float = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** A value that is encoded once, for the many messages that hold it. */
export class Encoded {
  readonly bytes: Uint8Array;

  constructor(value: unknown) {
    // The value is wrapped in a list, so that its depth counts as it will in a message.
    this.bytes = encode([value]).subarray(1);
  }
}

/** `encode` for a list. A part may be an `Encoded`, or a list of up to 65,535 `Encoded` values. */
export function encodeList(parts: readonly unknown[]): Uint8Array {
  const size = sizeOf(parts, 0);
  if (Number.isNaN(size)) {
    if (!parts.some(holdsEncoded)) return encode(parts);
    return encodeList(parts.map((part) => (holdsEncoded(part) ? part : new Encoded(part))));
  }
  const bytes = new Uint8Array(size);
  write(bytes, 0, parts);
  return bytes;
}

const isEncoded = (part: unknown): part is Encoded => part instanceof Encoded;
const holdsEncoded = (part: unknown): boolean =>
  Array.isArray(part)
    ? part.length > 0 && part.length <= MAX_LENGTH && part.every(isEncoded)
    : isEncoded(part);
const isUint32 = (value: number): boolean => Object.is(value >>> 0, value);
/** How many bytes after the type byte hold a whole number, or the length of some bytes. */
const widthOf = (value: number): number => (value < 2 ** 8 ? 1 : value < 2 ** 16 ? 2 : 4);

/** How many bytes `write` takes for a value, or NaN if the value needs the library. */
function sizeOf(value: unknown, depth: number): number {
  if (typeof value === 'number') {
    if (isUint32(value)) return value < SMALL_NUMBER ? 1 : 1 + widthOf(value);
    return Number.isNaN(value) || Number.isSafeInteger(value) ? NaN : 9;
  }
  if (value === null || typeof value === 'boolean') return 1;
  if (isEncoded(value)) return value.bytes.length;
  if (value instanceof Uint8Array) {
    return value.length > MAX_LENGTH ? NaN : 1 + widthOf(value.length) + value.length;
  }
  if (!isPlainArray(value) || value.length > MAX_LENGTH || depth > MAX_LIST_DEPTH) return NaN;
  let size = value.length < SHORT_LIST ? 1 : 3;
  for (let i = 0; i < value.length && size; i++) size += sizeOf(value[i], depth + 1);
  return size;
}

/** Writes a value that `sizeOf` has measured, and returns the offset after it. */
function write(bytes: Uint8Array, at: number, value: unknown): number {
  if (typeof value === 'number') return writeNumber(bytes, at, value);
  if (value === null) return writeHead(bytes, at, NIL, 0, 0);
  if (typeof value === 'boolean') return writeHead(bytes, at, value ? TRUE : FALSE, 0, 0);
  if (Array.isArray(value)) {
    const { length } = value;
    if (length < SHORT_LIST) bytes[at++] = LIST + length;
    else at = writeHead(bytes, at, LIST_16, 2, length);
    for (let i = 0; i < length; i++) at = write(bytes, at, value[i]);
    return at;
  }
  const content = isEncoded(value) ? value.bytes : (value as Uint8Array);
  if (content === value) {
    const width = widthOf(content.length);
    at = writeHead(bytes, at, width === 1 ? BYTES_8 : BYTES_16, width, content.length);
  }
  bytes.set(content, at);
  return at + content.length;
}

function writeNumber(bytes: Uint8Array, at: number, value: number): number {
  if (isUint32(value)) {
    if (value < SMALL_NUMBER) return writeHead(bytes, at, value, 0, 0);
    const width = widthOf(value);
    return writeHead(bytes, at, UINT_8 + (width >> 1), width, value);
  }
  float.setFloat64(0, value);
  bytes[at++] = FLOAT_64;
  for (let i = 0; i < 8; i++) bytes[at++] = float.getUint8(i);
  return at;
}

/** Writes a type byte, and then a whole number in `width` bytes. */
function writeHead(
  bytes: Uint8Array,
  at: number,
  type: number,
  width: number,
  value: number,
): number {
  bytes[at++] = type;
  while (width--) bytes[at++] = value >>> (8 * width);
  return at;
}

/** `decode`, except that a part that is bytes may be a view of the message. */
export function decodeList(bytes: Uint8Array): unknown {
  const reader = new ListReader(bytes);
  const list = reader.read(0);
  return Array.isArray(list) && reader.at === bytes.length ? list : decode(bytes);
}

/**
 * Reads what `write` does, but only lists that are short, so that no length can make it allocate much.
 * Whatever else it meets, damage included, is left for `decode` to read or to refuse.
 */
class ListReader {
  at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  /** Returns the next value, or undefined to give up. */
  read(depth: number): unknown {
    if (this.at >= this.bytes.length) return undefined;
    const type = this.bytes[this.at++]!;
    if (type < SMALL_NUMBER) return type;
    if (type >= LIST && type < LIST + SHORT_LIST) return this.#list(type - LIST, depth);
    if (type >= UINT_8 && type <= UINT_32) return this.#whole(1 << (type - UINT_8));
    if (type === BYTES_8 || type === BYTES_16) return this.#content(1 + type - BYTES_8, depth);
    if (type === FLOAT_64) return this.#float();
    if (type === FALSE || type === TRUE) return type === TRUE;
    return type === NIL ? null : undefined;
  }

  #list(length: number, depth: number): unknown[] | undefined {
    if (depth > MAX_LIST_DEPTH) return undefined;
    // oxlint-disable-next-line unicorn/no-new-array -- a list that grows is three times the garbage
    const list: unknown[] = new Array(length);
    for (let i = 0; i < length; i++) {
      if ((list[i] = this.read(depth + 1)) === undefined) return undefined;
    }
    return list;
  }

  #whole(width: number): number | undefined {
    const end = this.at + width;
    if (end > this.bytes.length) return undefined;
    let value = 0;
    while (this.at < end) value = value * 256 + this.bytes[this.at++]!;
    return value;
  }

  #float(): number | undefined {
    if (this.at + 8 > this.bytes.length) return undefined;
    for (let i = 0; i < 8; i++) float.setUint8(i, this.bytes[this.at++]!);
    const value = float.getFloat64(0);
    return Number.isNaN(value) ? undefined : value;
  }

  /** Only the message's own parts are views. Bytes that lie deeper are copied. */
  #content(width: number, depth: number): Uint8Array | undefined {
    const { bytes } = this;
    const length = this.#whole(width);
    if (length === undefined || this.at + length > bytes.length) return undefined;
    const start = this.at;
    this.at += length;
    if (depth === 1) return new Uint8Array(bytes.buffer, bytes.byteOffset + start, length);
    return copyBytes(bytes, start, length);
  }
}
