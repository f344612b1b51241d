import { Decoder, Encoder } from '@msgpack/msgpack';
import { checkFraming, skipValues } from './codec-framing';
import { extensionCodec, fromWire, readKey, toWire } from './codec-values';
import { NetError } from './net-error';

/** An encoder or a decoder holds on to its buffer, so one whose buffer is longer is not kept. */
const MAX_SPARE_BYTES = 2 ** 20;

let spareEncoder: Encoder | undefined;
let spareDecoder: Decoder | undefined;

/**
 * Plain data as MessagePack, in bytes that are the caller's to keep. Anything else is a `TypeError`
 * that names its path.
 */
export function encode(value: unknown): Uint8Array {
  return encodeBorrowed(value).slice();
}

/** A value that is encoded once, for the many lists that hold it. */
export class Encoded {
  readonly bytes: Uint8Array;

  constructor(value: unknown) {
    this.bytes = encodeBorrowed([value]).slice(1);
  }
}

/** `encode` for a list of up to 15 parts, whose header is one byte. One may be `Encoded`. */
export function encodeList(parts: readonly unknown[]): Uint8Array {
  const index = parts.findIndex((part) => part instanceof Encoded);
  if (index < 0) return encode(parts);
  const { bytes: middle } = parts[index] as Encoded;
  // A null, of one byte, keeps its place.
  const others = encodeBorrowed(parts.map((part, each) => (each === index ? null : part)));
  const at = skipValues(others, 1, index, 1);
  const bytes = new Uint8Array(others.length - 1 + middle.length);
  bytes.set(others);
  bytes.copyWithin(at + middle.length, at + 1, others.length);
  bytes.set(middle, at);
  return bytes;
}

/** The bytes last until the next call. */
function encodeBorrowed(value: unknown): Uint8Array {
  const wire = toWire(value);
  const encoder = spareEncoder ?? new Encoder({ extensionCodec, ignoreUndefined: true });
  const bytes = encoder.encodeSharedRef(wire);
  spareEncoder = bytes.length <= MAX_SPARE_BYTES ? encoder : undefined;
  return bytes;
}

/**
 * Plain data that shares no memory with `bytes`, or a `NetError`. Whoever wrote the bytes, they
 * cost time and memory in proportion to their length.
 */
export function decode(bytes: Uint8Array): unknown {
  try {
    checkFraming(bytes);
    // It has no cache of keys, which a stranger could fill.
    const decoder =
      spareDecoder ?? new Decoder({ extensionCodec, keyDecoder: null, mapKeyConverter: readKey });
    spareDecoder = undefined;
    const wire = decoder.decode(bytes);
    if (bytes.buffer.byteLength <= MAX_SPARE_BYTES) spareDecoder = decoder;
    return fromWire(wire);
  } catch (cause) {
    if (cause instanceof NetError) throw cause;
    throw new NetError('malformed', 'a message is not plain data in MessagePack', { cause });
  }
}
