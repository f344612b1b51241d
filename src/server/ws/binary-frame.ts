/** The first byte of a frame that holds a whole binary message. */
const FINAL_BINARY = 0x82;
/** A length from this value up follows in two more bytes. The next value announces eight bytes. */
const LENGTH_16 = 126;

/**
 * Puts a message into a server's WebSocket frame (RFC 6455, section 5.2), in one buffer. `ws` would
 * write the header and the message apart, which costs Node more than a copy of a small message does.
 *
 * @param message - At most `MAX_FRAMED_BYTES` long.
 */
export function binaryFrame(message: Uint8Array): Buffer {
  const { length } = message;
  const headerBytes = length < LENGTH_16 ? 2 : 4;
  const frame = Buffer.allocUnsafe(headerBytes + length);
  frame[0] = FINAL_BINARY;
  frame[1] = Math.min(length, LENGTH_16);
  if (length >= LENGTH_16) frame.writeUInt16BE(length, 2);
  frame.set(message, headerBytes);
  return frame;
}

/** A frame for a message up to this length comes from Node's pool of buffers. */
export const MAX_FRAMED_BYTES = 4000;
