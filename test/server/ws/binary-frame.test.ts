import { once } from 'node:events';
import { expect, it } from 'vitest';
import * as ws from 'ws';
import { binaryFrame, MAX_FRAMED_BYTES } from '../../../src/server/ws/binary-frame';

/** The parser that a client of `ws` uses. Its types do not list it. */
const { Receiver } = ws as unknown as { Receiver: new () => NodeJS.WritableStream };

it.each([0, 1, 125, 126, 127, 255, 256, MAX_FRAMED_BYTES])(
  'frames a message of %i bytes so that ws reads it',
  async (length) => {
    const message = Uint8Array.from({ length: length + 2 }, (_, i) => i).subarray(1, -1);
    const receiver = new Receiver();
    const heard = once(receiver, 'message');
    receiver.write(binaryFrame(message));
    expect(await heard).toEqual([Buffer.from(message), true]);
  },
);
