import { Decoder, Encoder } from '@msgpack/msgpack';
import { checkFraming } from './codec-framing';
import { extensionCodec, fromWire, readKey, toWire } from './codec-values';
import { NetError } from './net-error';

/** An encoder that has written a message longer than this is not kept, nor is its buffer. */
const MAX_SPARE_BYTES = 2 ** 20;

let spare: Encoder | undefined;

/**
 * Plain data as MessagePack, in bytes that are the caller's to keep. Anything else is a `TypeError`
 * that names its path.
 */
export function encode(value: unknown): Uint8Array {
  const wire = toWire(value);
  const encoder = spare ?? new Encoder({ extensionCodec, ignoreUndefined: true });
  const bytes = encoder.encode(wire);
  spare = bytes.length <= MAX_SPARE_BYTES ? encoder : undefined;
  return bytes;
}

/**
 * Plain data that shares no memory with `bytes`, or a `NetError`. Whoever wrote the bytes, they
 * cost time and memory in proportion to their length.
 */
export function decode(bytes: Uint8Array): unknown {
  try {
    checkFraming(bytes);
    // A new decoder with no cache of keys, so that nothing outlives a message.
    const decoder = new Decoder({ extensionCodec, keyDecoder: null, mapKeyConverter: readKey });
    return fromWire(decoder.decode(bytes));
  } catch (cause) {
    if (cause instanceof NetError) throw cause;
    throw new NetError('malformed', 'a message is not plain data in MessagePack', { cause });
  }
}
