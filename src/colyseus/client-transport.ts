import { fromHost } from '../net/handshake';
import { TransportNode } from '../net/transport-node';
import { bufferedIn, CHANNEL, type ClientLike } from './colyseus-like';

/**
 * The server's end of a connection.
 *
 * @param hooks - `seated` is told the seat in the room's welcome, which is all that we read.
 */
export function fromClient(
  client: ClientLike,
  hooks: { seated(seat: number): void; close(): void },
): TransportNode {
  let isSeated = false;
  return new TransportNode({
    send(bytes) {
      client.sendBytes(CHANNEL, bytes);
      if (isSeated) return;
      // Until the welcome, a room says nothing but what every host does.
      const message = fromHost.read(bytes);
      if (message.type !== 'welcome') return;
      isSeated = true;
      hooks.seated(message.seat);
    },
    close: () => hooks.close(),
    buffered: () => bufferedIn(client.ref),
  });
}
