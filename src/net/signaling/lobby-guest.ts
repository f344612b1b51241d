import { Observable, ReplaySubject, type Subscriber, type TeardownLogic } from 'rxjs';
import { type Connector, NetError, type Transport } from '../transport';
import type { MeetSettings } from './meeting';
import { OutgoingLink } from './peer-link';
import { MEET, type Ticket, type Via } from './signaling-protocol';
import { SignalingSocket } from './signaling-socket';

/**
 * A guest's side of a lobby. Each connection to the host has a socket of its own, and no socket is
 * open between connections.
 */
export class LobbyGuest {
  readonly host: Connector = new Observable((subscriber) => this.#connect(subscriber));
  readonly via = new ReplaySubject<Via>(1);
  #link: OutgoingLink | undefined;
  #hasConnected = false;
  /** Why no connection can be made any more. */
  #finalError: NetError | undefined;

  constructor(
    private readonly settings: MeetSettings,
    private readonly ticket: Ticket,
  ) {}

  close(): void {
    this.#finalError ??= new NetError('closed', `${MEET}: this peer has left the meeting`);
    this.#link?.end();
    this.via.complete();
  }

  #connect(subscriber: Subscriber<Transport>): TeardownLogic {
    if (this.#finalError) return subscriber.error(this.#finalError);
    let isOpen = false;
    this.#link?.end();

    const socket: SignalingSocket = new SignalingSocket({
      open: () => link.start(),
      receive: (message) => message.type === 'fromHost' && link.receive(message.signal),
      end: (error) => {
        const isOver = error instanceof NetError && ['host-lost', 'closed'].includes(error.fault);
        if (isOver) this.#finalError ??= error;
        link.onServerLost(error);
      },
    });
    const link = new OutgoingLink(this.settings, {
      forward: (signal) => socket.send({ type: 'toHost', signal }),
      buffered: () => socket.buffered,
      open: (via) => {
        isOpen = this.#hasConnected = true;
        subscriber.next(link.transport);
        subscriber.complete();
        this.via.next(via);
      },
      end: (error) => {
        socket.close();
        if (!isOpen) subscriber.error(this.#finalError ?? this.#toConnectError(error));
      },
    });

    this.#link = link;
    socket.connect(this.settings.server, this.ticket, this.settings.spectate);
    return () => isOpen || link.end();
  }

  /**
   * A match takes a connector's `NetError` as final, so a temporary failure becomes a plain error.
   */
  #toConnectError(error: unknown): unknown {
    if (!(error instanceof NetError)) return error ?? new Error(`${MEET}: the attempt was cut off`);
    // A full lobby is temporary for a returning guest: the peer that took its place will find no
    // seat in the match, and leave.
    const mayPass = error.fault === 'timeout' || (error.fault === 'full' && this.#hasConnected);
    return mayPass ? new Error(error.message, { cause: error }) : error;
  }
}
