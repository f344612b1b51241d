import { BaseTransport } from '../../net/transport';
import { bufferedIn, CHANNEL, type ClientLike, isEndOfMatch, welcomeIn } from '../sdk';

export interface ClientHooks {
  /** Called with the seat that the room's welcome gives the player, or null for a spectator. */
  seated(seat: number | null): void;
  /** @param isOver - Whether the last message told the player that the match has ended. */
  close(isOver: boolean): void;
}

/** The server's end of a connection. */
export function fromClient(client: ClientLike, hooks: ClientHooks): BaseTransport {
  let isSeated = false;
  let isOver = false;
  return new BaseTransport({
    reliable: true,
    send(bytes) {
      client.sendBytes(CHANNEL, bytes);
      isOver = isEndOfMatch(bytes);
      const welcome = isSeated ? undefined : welcomeIn(bytes);
      if (!welcome) return;
      isSeated = true;
      hooks.seated(welcome.seat);
    },
    close: () => hooks.close(isOver),
    buffered: () => bufferedIn(client.ref),
  });
}
