import { Decoder, Encoder } from '@msgpack/msgpack';
import { NetError } from '../transport';
import { checkFraming } from './codec-framing';
import { extensionCodec, fromWire, readKey, toWire } from './codec-values';

/** An encoder or a decoder holds on to its buffer, so one whose buffer is longer is not kept. */
const MAX_SPARE_BYTES = 2 ** 20;

let spareEncoder: Encoder | undefined;
let spareDecoder: Decoder | undefined;

/**
 * Plain data as MessagePack, in bytes that are the caller's to keep. Anything else is a `TypeError`
 * that names its path.
 */
export function encode(value: unknown): Uint8Array {
  const wire = toWire(value);
  const encoder = spareEncoder ?? new Encoder({ extensionCodec });
  const bytes = encoder.encodeSharedRef(wire);
  spareEncoder = bytes.length <= MAX_SPARE_BYTES ? encoder : undefined;
  return bytes.slice();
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
