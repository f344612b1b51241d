import { describe } from '../../internal/validate';
import { refuse } from '../../net/session';
import { BaseTransport, type NetError, type Transport } from '../../net/transport';
import {
  bufferedIn,
  CHANNEL,
  type ColyseusSdkRoomLike,
  isEndOfMatch,
  isRestart,
  welcomeIn,
} from '../sdk';
import { closeErrorOf } from './refusals';

/**
 * How many sends after the welcome try to store the ticket. A match stores its token as it reads
 * the welcome, and sends little before that. Some matches store no token.
 */
const MAX_STORE_ATTEMPTS = 8;

export interface RoomHooks {
  /** The transport's `address`. */
  readonly address: string | undefined;
  /** Called as the match sends after its welcome, until it returns true or has had enough tries. */
  seated(seatSecret: string): boolean;
  /** Called with a ticket when the room says that another room holds this user's place. */
  redirected(ticket: string): void;
  /** Called when the room welcomes the client as a spectator. */
  spectating(): void;
  /** Called when the room, having welcomed the client, stops for a restart. */
  restarting(): void;
  closed(): void;
}

/** The player's end of a connection. */
export function fromSdkRoom(call: string, room: ColyseusSdkRoomLike, hooks: RoomHooks): Transport {
  let isOpen = true;
  let isOver = false;
  let isWelcomed = false;
  let seatSecret: string | undefined;
  let triesLeft = MAX_STORE_ATTEMPTS;
  const transport = new BaseTransport({
    reliable: true,
    address: hooks.address,
    send(bytes) {
      if (seatSecret !== undefined && triesLeft) {
        triesLeft = hooks.seated(seatSecret) ? 0 : triesLeft - 1;
      }
      room.sendBytes(CHANNEL, bytes);
    },
    close() {
      // Leaving with consent gives up the place. While the match lasts, that is for our room to do.
      if (isOpen) room.leave(isOver);
      hooks.closed();
    },
    buffered: () => bufferedIn((room.connection.transport as { ws?: unknown }).ws),
  });

  // `predict` reconnects, and must know when it does.
  room.reconnection.enabled = false;
  room.onMessage(CHANNEL, (message) => {
    if (typeof message === 'string') return hooks.redirected(message);
    const welcome = isWelcomed ? undefined : welcomeIn(message);
    if (welcome) {
      isWelcomed = true;
      if (welcome.seat === null) hooks.spectating();
      else seatSecret = welcome.token;
    }
    if (isWelcomed && isRestart(message)) hooks.restarting();
    isOver = isEndOfMatch(message);
    transport.deliver(message);
  });
  room.onLeave((code, reason) => {
    isOpen = false;
    const closeError = closeErrorOf(code);
    if (closeError) return deliverGoodbye(transport, closeError);
    const detail = `code ${code}${reason ? `, ${describe(reason)}` : ''}`;
    transport.end({ error: new Error(`${call}: the connection broke (${detail})`) });
  });
  return transport;
}

/** Delivers a goodbye as if from the room. */
function deliverGoodbye(transport: BaseTransport, error: NetError): void {
  const { message$ } = transport;
  const send = (bytes: Uint8Array): void => transport.deliver(bytes);
  refuse({ message$, send, close: () => transport.close() }, error);
}
