import { type Observable, Subscription, switchMap } from 'rxjs';
import { goodbyeToError, PROTOCOL_VERSION } from '../session';
import { type Connector, NetError, type Transport } from '../transport';
import {
  fromServer,
  MEET,
  type PeerMessage,
  type ServerMessage,
  TICKET,
  type Ticket,
  toServer,
} from './signaling-protocol';

export interface SocketListener {
  open?(): void;
  receive(message: ServerMessage): void;
  /**
   * Called with no error if the server closed the socket, with a `NetError` if the server refused,
   * and with any other error if the socket broke.
   */
  end(error?: unknown): void;
}

/**
 * One socket to the signalling server, which opens with `hello`. The listener is not called after
 * `close`.
 */
export class SignalingSocket {
  readonly #subscription = new Subscription();
  readonly #listener: SocketListener;
  #transport: Transport | undefined;

  constructor(listener: SocketListener) {
    this.#listener = listener;
  }

  get buffered(): number {
    return this.#transport?.buffered ?? 0;
  }

  connect(server: Connector, ticket: Ticket | null, spectate = false): void {
    const sendHello = (transport: Transport): Observable<Uint8Array> => {
      this.#transport = transport;
      this.send({
        type: 'hello',
        protocol: PROTOCOL_VERSION,
        id: '',
        version: 0,
        driver: MEET,
        token: ticket && TICKET.toWire(ticket),
        spectate: spectate || undefined,
      });
      this.#listener.open?.();
      return transport.message$;
    };
    this.#subscription.add(
      server.pipe(switchMap(sendHello)).subscribe({
        next: (bytes) => this.#receive(bytes),
        error: (error: unknown) => this.#end(error),
        complete: () => this.#end(),
      }),
    );
  }

  send(message: PeerMessage): void {
    this.#transport?.send(toServer.write(message));
  }

  close(): void {
    this.#subscription.unsubscribe();
    this.#transport?.close();
  }

  #receive(bytes: Uint8Array): void {
    let message: ServerMessage;
    try {
      message = fromServer.read(bytes);
    } catch (error) {
      const { fault, message } = error as NetError;
      return this.#end(new NetError(fault, `${MEET}: from the server, ${message}`));
    }
    if (message.type === 'goodbye') this.#end(goodbyeToError(MEET, message));
    else this.#listener.receive(message);
  }

  #end(error?: unknown): void {
    this.close();
    this.#listener.end(error);
  }
}
