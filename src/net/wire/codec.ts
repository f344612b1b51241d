import { Decoder, Encoder } from '@msgpack/msgpack';
import { NetError } from '../transport';
import { checkFraming } from './codec-framing';
import { extensionCodec, fromWire, readKey, toWire } from './codec-values';

/** An encoder retains its buffer for the next value, so it is reused only if that is at most this long. */
const MAX_SPARE_BYTES = 2 ** 20;
/** A decoder retains its last message to no purpose, and the next that needs it may be long in coming. */
const MAX_RETAINED_MESSAGE_BYTES = 2 ** 14;

let spareEncoder: Encoder | undefined;
let spareDecoder: Decoder | undefined;

/**
 * Encodes plain data as MessagePack, in bytes that the caller may keep. Any other value throws a
 * `TypeError` that names its path.
 */
export function encode(value: unknown): Uint8Array {
  const wire = toWire(value);
  const encoder = spareEncoder ?? new Encoder({ extensionCodec });
  const bytes = encoder.encodeSharedRef(wire);
  spareEncoder = bytes.length <= MAX_SPARE_BYTES ? encoder : undefined;
  return bytes.slice();
}

/**
 * Decodes plain data that shares no memory with `bytes`, or throws a `NetError`. Even hostile bytes
 * cost time and memory only in proportion to their length.
 */
export function decode(bytes: Uint8Array): unknown {
  try {
    checkFraming(bytes);
    // The key cache is turned off, since a hostile sender could fill it.
    const decoder =
      spareDecoder ?? new Decoder({ extensionCodec, keyDecoder: null, mapKeyConverter: readKey });
    spareDecoder = undefined;
    const wire = decoder.decode(bytes);
    if (bytes.buffer.byteLength <= MAX_RETAINED_MESSAGE_BYTES) spareDecoder = decoder;
    return fromWire(wire);
  } catch (cause) {
    if (cause instanceof NetError) throw cause;
    throw new NetError('malformed', 'a message is not plain data in MessagePack', { cause });
  }
}
