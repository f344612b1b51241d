import { type Observable, type Subscription, switchMap, take } from 'rxjs';
import { ClockNode } from './clock-node';
import { Guard } from './guard';
import { errorOf, fromGuest, helloOf, type HostMessage } from './handshake';
import type { Goodbye, Identity, Welcome } from './handshake';
import { type ConnectionLimits, isPastLimit } from './limits';
import { NetError } from './net-error';
import { type Connector, nowAt, requireTransport, type Transport } from './transport';

/** In milliseconds: between greetings, and the first and longest wait before another connection. */
const HELLO_INTERVAL = 200;
const FIRST_RETRY = 100;
const LAST_RETRY = 2000;
/** The most messages that wait for a frame. */
const MAX_INBOX = 1024;

/** The guest that a link serves. */
export interface Caller<Message> {
  readonly identity: Identity;
  readonly connector: Connector;
  readonly token: string | undefined;
  /** How many milliseconds the host may be silent. */
  readonly timeout: number;
  readonly limits: ConnectionLimits;
  read(bytes: Uint8Array): HostMessage | Message;
  welcome(welcome: Welcome): void;
  receive(message: Message): void;
}

/** A guest's way to its host: it connects, greets, and comes back with its token when cut off. */
export class HostLink<Message extends { readonly type: string }> {
  status: 'connecting' | 'playing' | 'reconnecting' = 'connecting';
  readonly clock = new ClockNode();
  readonly #caller: Caller<Message>;
  #token: string | undefined;
  /** Until it has played, any seat will do: a stored token may be older than the host's match. */
  #mayStartAfresh = true;
  #transport: Guard | undefined;
  /** The present attempt, from dialling to the end of its messages. */
  #attempt: Subscription | undefined;
  /** What happened since the last frame. An error is final, and `null` is a lost connection. */
  #inbox: (HostMessage | Message | NetError | null)[] = [];
  #cause: unknown;

  #now = 0;
  #heardAt = 0;
  #helloAt = 0;
  #retryAt = 0;
  #retryDelay = FIRST_RETRY;
  #giveUpAt: number;
  #reconnectWindow = 0;

  constructor(caller: Caller<Message>) {
    this.#caller = caller;
    this.#token = caller.token;
    this.#giveUpAt = 2 * caller.timeout;
  }

  /** Hands over what has come, and keeps the connection up. It throws when that is over for good. */
  pump(delta: number): void {
    for (const news of this.#inbox.splice(0)) this.#handle(news);
    if (this.#attempt && this.#now - this.#heardAt > this.#caller.timeout) this.#hangUp();
    const now = (this.#now += delta);

    if (this.status === 'playing') {
      const sent = this.clock.poll();
      if (sent !== undefined) this.send(fromGuest.write({ type: 'ping', sent }));
    } else if (now >= this.#giveUpAt) {
      const cause = this.#cause;
      const words = this.status === 'connecting' ? 'cannot be reached' : 'has been lost';
      const detail = cause instanceof Error ? ` (${cause.message})` : '';
      throw new NetError('timeout', `${this.#call}: the host ${words}${detail}`, { cause });
    } else {
      if (!this.#attempt && now >= this.#retryAt) this.#dial();
      if (now >= this.#helloAt) this.#greet();
    }
  }

  send(bytes: Uint8Array): void {
    this.#transport?.send(bytes);
  }

  /** Gives up the seat. */
  leave(): void {
    this.send(fromGuest.write({ type: 'leave' }));
    this.#hangUp();
    this.clock.close();
  }

  get #call(): string {
    return this.#caller.identity.driver;
  }

  #dial(): void {
    const lose = (cause?: unknown): void => {
      this.#cause = cause;
      this.#inbox.push(this.#finalError(cause));
    };
    const open = (unguarded: Transport): Observable<Uint8Array> => {
      requireTransport(this.#call, unguarded);
      // A host that does not read stops answering, and the timeout sees to that.
      const transport = (this.#transport = new Guard(unguarded, this.#caller.limits, Infinity));
      this.#heardAt = this.#now;
      this.#greet();
      return transport.message$;
    };
    this.#heardAt = this.#now;
    this.#attempt = this.#caller.connector
      .pipe(take(1), switchMap(open))
      .subscribe({ next: (bytes) => this.#hear(bytes), error: lose, complete: lose });
  }

  /** Trying again would not help past a limit, or where a connector knows why it was refused. */
  #finalError(cause: unknown): NetError | null {
    if (!this.#transport) return cause instanceof NetError ? cause : null;
    if (!isPastLimit(cause)) return null;
    return cause === this.#transport.breach ? this.#inOurName(cause) : cause;
  }

  #greet(): void {
    this.#helloAt = this.#now + HELLO_INTERVAL;
    this.send(fromGuest.write(helloOf(this.#caller.identity, this.#token)));
  }

  #hear(bytes: Uint8Array): void {
    this.#heardAt = this.#now;
    try {
      const message = this.#caller.read(bytes) as HostMessage;
      // A pong is timed as it comes. All else waits for the frame.
      if (message.type === 'pong') this.clock.receive(message.sent, message.time);
      else if (this.#inbox.push(message) > MAX_INBOX) this.#inbox.shift();
    } catch (error) {
      if (!(error instanceof NetError)) throw error;
      this.#inbox.push(this.#inOurName(error));
      this.#attempt?.unsubscribe();
    }
  }

  #inOurName({ fault, message }: NetError): NetError {
    return new NetError(fault, `${this.#call}: from the host, ${message}`);
  }

  #handle(news: HostMessage | Message | NetError | null): void {
    if (news instanceof NetError) throw news;
    if (!this.#attempt) return;
    const message = news as HostMessage | null;
    if (!message) this.#hangUp();
    else if (message.type === 'goodbye') this.#takeRefusal(message);
    else if (message.type === 'welcome') this.#sitDown(message);
    else if (this.status === 'playing') {
      this.#mayStartAfresh = false;
      this.#caller.receive(news as Message);
    }
  }

  #takeRefusal(goodbye: Goodbye): void {
    if (goodbye.fault === 'token' && this.#mayStartAfresh) this.#token = undefined;
    else if (goodbye.fault !== 'timeout') throw errorOf(this.#call, goodbye);
    this.#hangUp();
  }

  #sitDown(welcome: Welcome): void {
    if (this.status === 'playing') return;
    const transport = this.#transport!;
    this.status = 'playing';
    this.#token = welcome.token;
    this.#reconnectWindow = welcome.reconnectWindow;
    this.#retryDelay = FIRST_RETRY;
    this.clock.follow(() => nowAt(transport));
    this.#caller.welcome(welcome);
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
