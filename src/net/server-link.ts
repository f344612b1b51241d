import { type Observable, type Subscription, switchMap, take } from 'rxjs';
import type { Simulation } from '../sim';
import { ClockNode } from './clock-node';
import { fromReason, identityOf } from './handshake';
import { NetError } from './net-error';
import type { ClientStatus, SeatClaim } from './predict-types';
import { type ClientMessage, fromClient, fromServer } from './room-protocol';
import type { ServerMessage, SnapshotMessage } from './room-protocol';
import { type Connector, nowAt, requireTransport, type Transport } from './transport';

/** In milliseconds: between greetings, and the first and longest wait before another connection. */
const HELLO_INTERVAL = 200;
const FIRST_RETRY = 100;
const LAST_RETRY = 2000;
/** The most messages that wait for a frame. */
const MAX_INBOX = 256;

export interface LinkListener {
  welcome(claim: SeatClaim): void;
  snapshot(message: SnapshotMessage): void;
}

/** A client's way to its room: it connects, greets, and comes back with its token when cut off. */
export class ServerLink {
  status: ClientStatus = 'connecting';
  readonly clock = new ClockNode();
  #transport: Transport | undefined;
  /** The present attempt, from dialling to the end of its messages. */
  #attempt: Subscription | undefined;
  /** What happened since the last frame. An error is final, and `null` is a lost connection. */
  #inbox: (ServerMessage | NetError | null)[] = [];
  #cause: unknown;

  #now = 0;
  #heardAt = 0;
  #helloAt = 0;
  #retryAt = 0;
  #retryDelay = FIRST_RETRY;
  #giveUpAt: number;
  #reconnectWindow = 0;

  constructor(
    private readonly game: Pick<Simulation<unknown, unknown>, 'id' | 'version'>,
    private readonly server: Connector,
    private readonly timeout: number,
    private token: string | undefined,
    private readonly listener: LinkListener,
  ) {
    this.#giveUpAt = 2 * timeout;
  }

  /** Hands over what has come, and keeps the connection up. It throws when that is over for good. */
  pump(delta: number): void {
    const now = (this.#now += delta);
    for (const news of this.#inbox.splice(0)) this.#handle(news);
    if (this.#attempt && now - this.#heardAt > this.timeout) this.#hangUp();

    if (this.status === 'playing') {
      const sent = this.clock.poll();
      if (sent !== undefined) this.send({ type: 'ping', sent });
    } else if (now >= this.#giveUpAt) {
      const words = this.status === 'connecting' ? 'cannot be reached' : 'has been lost';
      const detail = this.#cause instanceof Error ? ` (${this.#cause.message})` : '';
      throw new NetError('timeout', `predict: the server ${words}${detail}`, {
        cause: this.#cause,
      });
    } else {
      if (!this.#attempt && now >= this.#retryAt) this.#dial();
      if (now >= this.#helloAt) this.#greet();
    }
  }

  send(message: ClientMessage): void {
    this.#transport?.send(fromClient.write(message));
  }

  /** Gives up the seat. */
  leave(): void {
    this.send({ type: 'leave' });
    this.#hangUp();
    this.clock.close();
  }

  #dial(): void {
    const lose = (cause?: unknown): void => {
      this.#cause = cause;
      this.#inbox.push(null);
    };
    const open = (transport: Transport): Observable<Uint8Array> => {
      requireTransport('predict', transport);
      this.#transport = transport;
      this.#greet();
      return transport.message$;
    };
    this.#heardAt = this.#now;
    this.#attempt = this.server
      .pipe(take(1), switchMap(open))
      .subscribe({ next: (bytes) => this.#hear(bytes), error: lose, complete: lose });
  }

  #greet(): void {
    this.#helloAt = this.#now + HELLO_INTERVAL;
    this.send({ type: 'hello', ...identityOf(this.game), token: this.token ?? null });
  }

  #hear(bytes: Uint8Array): void {
    this.#heardAt = this.#now;
    try {
      const message = fromServer.read(bytes);
      // A pong is timed as it comes. All else waits for the frame.
      if (message.type === 'pong') this.clock.receive(message.sent, message.time);
      else if (this.#inbox.length < MAX_INBOX) this.#inbox.push(message);
    } catch (error) {
      if (!(error instanceof NetError)) throw error;
      this.#inbox.push(new NetError(error.fault, `predict: from the server, ${error.message}`));
    }
  }

  #handle(news: ServerMessage | NetError | null): void {
    if (news instanceof NetError) throw news;
    if (!this.#attempt) return;
    if (!news) this.#hangUp();
    else if (news.type === 'goodbye') {
      if (news.fault !== 'timeout') throw fromReason('predict', news);
      this.#hangUp();
    } else if (news.type === 'snapshot') {
      if (this.status === 'playing') this.listener.snapshot(news);
    } else if (news.type === 'welcome' && this.status !== 'playing') {
      const transport = this.#transport!;
      this.status = 'playing';
      this.token = news.token;
      this.#reconnectWindow = news.reconnectWindow;
      this.#retryDelay = FIRST_RETRY;
      this.clock.follow(() => nowAt(transport));
      this.listener.welcome({ seat: news.seat, token: news.token });
    }
  }

  #hangUp(): void {
    this.#attempt?.unsubscribe();
    this.#transport?.close();
    this.#attempt = this.#transport = undefined;
    this.#inbox = [];
    this.#retryAt = this.#now + this.#retryDelay;
    this.#retryDelay = Math.min(2 * this.#retryDelay, LAST_RETRY);
    if (this.status !== 'playing') return;
    this.status = 'reconnecting';
    this.#giveUpAt = this.#now + this.#reconnectWindow;
  }
}
