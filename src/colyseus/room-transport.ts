import { noop } from 'rxjs';
import { describe } from '../internal/check';
import type { NetError, Transport } from '../net';
import { refuse } from '../net/handshake';
import { TransportNode } from '../net/transport-node';
import { bufferedIn, CHANNEL, type ColyseusSdkRoomLike } from './colyseus-like';
import { farewellOf } from './refusals';

/** The player's end of a connection. */
export function fromSdkRoom(
  call: string,
  room: ColyseusSdkRoomLike,
  onClose: () => void,
): Transport {
  let isOpen = true;
  const transport = new TransportNode({
    send: (bytes) => room.sendBytes(CHANNEL, bytes),
    close() {
      // Without consent, which would give up the place. It is for our room to say that.
      if (isOpen) room.leave(false);
      onClose();
    },
    buffered: () => bufferedIn((room.connection.transport as { ws?: unknown }).ws),
  });

  // `predict` reconnects, and must know when it does.
  room.reconnection.enabled = false;
  room.onMessage(CHANNEL, (bytes) => transport.deliver(bytes));
  room.onLeave((code, reason) => {
    isOpen = false;
    const farewell = farewellOf(code);
    if (farewell) return sayGoodbye(transport, farewell);
    const detail = `code ${code}${reason ? `, ${describe(reason)}` : ''}`;
    transport.end({ error: new Error(`${call}: the connection broke (${detail})`) });
  });
  return transport;
}

/** A connection that only refuses, as a room would have done if Colyseus had let us reach it. */
export function refusing(error: NetError): Transport {
  const transport = new TransportNode({ send: noop, close: noop });
  sayGoodbye(transport, error);
  return transport;
}

/** Delivers a goodbye as if from the room. */
function sayGoodbye(transport: TransportNode, error: NetError): void {
  const { message$ } = transport;
  const send = (bytes: Uint8Array): void => transport.deliver(bytes);
  refuse({ message$, send, close: () => transport.close() }, error);
}
