import { decode, encode } from './codec';

// A fast path for the outer list of a message, since a server handles tens of thousands a second.
// The library cannot splice in bytes that are already encoded, so it would encode a shared snapshot
// again for each seat. Reading a flat list here also saves the passes that `decode` adds: such a
// list has no depth to check. Every other value goes through `encode` and `decode`.

const [LIST, LIST_16, NIL, BYTES_8, BYTES_16] = [0x90, 0xdc, 0xc0, 0xc4, 0xc5];
const [UINT_8, UINT_16, UINT_32] = [0xcc, 0xcd, 0xce];
/** A number or a list's length below these bounds is stored in the type byte itself. */
const [SMALL_NUMBER, SHORT_LIST] = [0x80, 16];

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
  if (!parts.some((part) => isEncoded(Array.isArray(part) ? part[0] : part))) return encode(parts);
  const pieces: Piece[] = [];
  addList(pieces, parts);

  let length = 0;
  for (const piece of pieces) length += typeof piece === 'number' ? 1 : piece.length;
  const bytes = new Uint8Array(length);
  let at = 0;
  for (const piece of pieces) {
    if (typeof piece === 'number') bytes[at++] = piece;
    else {
      bytes.set(piece, at);
      at += piece.length;
    }
  }
  return bytes;
}

/** One byte, or several. */
type Piece = number | Uint8Array;

const isEncoded = (part: unknown): part is Encoded => part instanceof Encoded;
const isEncodedList = (part: unknown): part is Encoded[] =>
  Array.isArray(part) && part.every(isEncoded);
const isUint32 = (part: unknown): part is number =>
  typeof part === 'number' && Object.is(part >>> 0, part);

function addList(pieces: Piece[], parts: readonly unknown[]): void {
  if (parts.length < SHORT_LIST) pieces.push(LIST + parts.length);
  else pieces.push(LIST_16, parts.length >> 8, parts.length);
  for (const part of parts) {
    if (isUint32(part)) addNumber(pieces, part);
    else if (isEncodedList(part)) addList(pieces, part);
    else pieces.push((isEncoded(part) ? part : new Encoded(part)).bytes);
  }
}

function addNumber(pieces: Piece[], value: number): void {
  if (value < SMALL_NUMBER) pieces.push(value);
  else if (value < 2 ** 8) pieces.push(UINT_8, value);
  else if (value < 2 ** 16) pieces.push(UINT_16, value >> 8, value);
  else pieces.push(UINT_32, value >> 24, value >> 16, value >> 8, value);
}

/** `decode`, except that a part that is bytes may be a view of the message. */
export function decodeList(bytes: Uint8Array): unknown {
  return readFlatList(bytes) ?? decode(bytes);
}

/**
 * Reads a short list of whole numbers, nulls and bytes. Returns `undefined` for any other message,
 * including a truncated one.
 */
function readFlatList(bytes: Uint8Array): unknown[] | undefined {
  const count = bytes[0]! - LIST;
  if (!(count >= 0 && count < SHORT_LIST)) return undefined;
  const parts: unknown[] = [];
  let at = 1;
  while (parts.length < count) {
    const type = bytes[at++]!;
    const width = widthOf(type);
    if (width === undefined || at + width > bytes.length) return undefined;
    let value = width ? 0 : type;
    for (const end = at + width; at < end; at++) value = value * 256 + bytes[at]!;

    if (type !== BYTES_8 && type !== BYTES_16) parts.push(type === NIL ? null : value);
    else if ((at += value) > bytes.length) return undefined;
    else parts.push(new Uint8Array(bytes.buffer, bytes.byteOffset + at - value, value));
  }
  return at === bytes.length ? parts : undefined;
}

/** How many bytes after the type byte hold a number, or a length. */
function widthOf(type: number): number | undefined {
  if (type < SMALL_NUMBER || type === NIL) return 0;
  if (type === UINT_8 || type === BYTES_8) return 1;
  if (type === UINT_16 || type === BYTES_16) return 2;
  return type === UINT_32 ? 4 : undefined;
}
