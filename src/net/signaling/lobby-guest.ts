import { Observable, ReplaySubject, type Subscriber, type TeardownLogic } from 'rxjs';
import { type Connector, NetError, type Transport } from '../transport';
import type { MeetSettings } from './meeting';
import { OutgoingLink } from './peer-link';
import { MEET, type Ticket, type Via } from './signaling-protocol';
import { ServerLine } from './signaling-socket';

/** A guest's part in a meeting. Each connection has its own socket, and between them none is open. */
export class MeetingGuest {
  readonly host: Connector = new Observable((subscriber) => this.#dial(subscriber));
  readonly via = new ReplaySubject<Via>(1);
  #link: OutgoingLink | undefined;
  #hasConnected = false;
  /** Why no connection can be made any more. */
  #over: NetError | undefined;

  constructor(
    private readonly settings: MeetSettings,
    private readonly ticket: Ticket,
  ) {}

  close(): void {
    this.#over ??= new NetError('closed', `${MEET}: this peer has left the meeting`);
    this.#link?.end();
    this.via.complete();
  }

  #dial(subscriber: Subscriber<Transport>): TeardownLogic {
    if (this.#over) return subscriber.error(this.#over);
    let isOpen = false;
    this.#link?.end();

    const line: ServerLine = new ServerLine({
      open: () => link.start(),
      hear: (message) => message.type === 'fromHost' && link.hear(message.signal),
      end: (error) => {
        const isOver = error instanceof NetError && ['host-lost', 'closed'].includes(error.fault);
        if (isOver) this.#over ??= error;
        link.loseServer(error);
      },
    });
    const link = new OutgoingLink(this.settings, {
      pass: (signal) => line.send({ type: 'toHost', signal }),
      buffered: () => line.buffered,
      open: (via) => {
        isOpen = this.#hasConnected = true;
        subscriber.next(link.transport);
        subscriber.complete();
        this.via.next(via);
      },
      end: (error) => {
        line.close();
        if (!isOpen) subscriber.error(this.#over ?? this.#explain(error));
      },
    });

    this.#link = link;
    line.dial(this.settings.server, this.ticket);
    return () => isOpen || link.end();
  }

  /** A connector's `NetError` is final, so what may pass is given as a plain error. */
  #explain(error: unknown): unknown {
    if (!(error instanceof NetError)) return error ?? new Error(`${MEET}: the attempt was cut off`);
    // Whoever has taken our place at the server will find no seat in the match, and go.
    const mayPass = error.fault === 'timeout' || (error.fault === 'full' && this.#hasConnected);
    return mayPass ? new Error(error.message, { cause: error }) : error;
  }
}
