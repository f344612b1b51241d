import { type Observable, Subscription, switchMap, take } from 'rxjs';
import { SyncedClock } from '../clock-sync';
import {
  type ConnectionLimits,
  type Connector,
  isPastLimit,
  mayPass,
  NetError,
  nowAt,
  requireTransport,
  type Transport,
} from '../transport';
import {
  errorOf,
  fromGuest,
  type Goodbye,
  type HostMessage,
  type Identity,
  type Welcome,
} from './handshake';
import { LimitedTransport } from './limited-transport';
import type { SeatClaim } from './seat-claims';
import { type SeatStart, SeatToken } from './seat-token';

const HELLO_INTERVAL_MS = 200;
const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 2000;
/** How often a guest that gets no frames shows the host that it is still there. */
const KEEP_ALIVE_MS = 500;
/** The most messages that wait for a frame. */
const MAX_INBOX = 1024;

/** The guest that a link serves. */
export interface ConnectionConfig<Message> {
  readonly identity: Identity;
  readonly connector: Connector;
  /** The `token` option. If it is undefined, the token is kept in the page's storage. */
  readonly token: string | null | undefined;
  /** How many milliseconds the host may be silent. */
  readonly timeout: number;
  /** How long it goes on trying for a free seat, once its own is no longer kept. */
  readonly rejoinTime: number;
  readonly limits: ConnectionLimits;
  /** Whether the guest's loop is started. One that is started may still get no frames. */
  isStarted(): boolean;
  /**
   * Decodes a message as it arrives, at `now` on the transport's clock. It gives undefined for one
   * that need not wait for a frame.
   */
  read(bytes: Uint8Array, now: number): HostMessage | Message | undefined;
  /** Called for each connection that gets a seat, before its messages. */
  welcome(welcome: Welcome, start: SeatStart): void;
  receive(message: Message): void;
  /** How far the player has been told the seat's events. The token carries it over a reload. */
  cursor(): number;
  /** The rest of a `Bookmark`, for a guest whose events may yet prove wrong. */
  unverified?(): string | undefined;
  /** Called after each welcome, and whenever the cursor has changed the token. */
  claimed(claim: SeatClaim): void;
}

/** One attempt to reach the host, from dialling to the end of its messages. */
interface Attempt {
  readonly subscription: Subscription;
  heardAt: number;
}

/**
 *     waiting ─ dial ─ dialling ─ open ─ greeting ─ welcome ─ seated
 *        └──────────────── a break or a passing refusal ────────┘
 */
type LinkState =
  | { readonly kind: 'waiting'; readonly retryAt: number }
  | { readonly kind: 'dialling'; readonly attempt: Attempt }
  | {
      readonly kind: 'greeting';
      readonly attempt: Attempt;
      readonly transport: LimitedTransport;
      helloAt: number;
    }
  | { readonly kind: 'seated'; readonly attempt: Attempt; readonly transport: LimitedTransport }
  | { readonly kind: 'closed' };

/** What happened since the last frame. An error is final, and 'lost' is a broken connection. */
type News<Message> = HostMessage | Message | NetError | 'lost';

/** A guest's way to its host: it connects, greets, and comes back with its token when cut off. */
export class ClientConnection<Message extends { readonly type: string }> {
  readonly clock = new SyncedClock();
  readonly #caller: ConnectionConfig<Message>;
  readonly #token: SeatToken;
  #state: LinkState = { kind: 'waiting', retryAt: 0 };
  #inbox: News<Message>[] = [];
  /** Why the latest attempt failed. */
  #cause: unknown;
  /** The end of the match, once the host has told of it. The link stays up for the last events. */
  #ending: NetError | undefined;

  /** Time as the frames count it, without stalls. */
  #now = 0;
  /** On the transport's clock: the latest frame, or the latest keep-alive in place of one. */
  #activeAt = 0;
  #retryDelay = FIRST_RETRY_MS;
  #giveUpAt: number;
  #reconnectWindow = 0;

  constructor(caller: ConnectionConfig<Message>) {
    this.#caller = caller;
    this.#token = new SeatToken(caller.token);
    this.#giveUpAt = 2 * caller.timeout;
  }

  get status(): 'connecting' | 'playing' | 'reconnecting' {
    if (this.#state.kind === 'seated') return 'playing';
    return this.#token.claim ? 'reconnecting' : 'connecting';
  }

  /** The connection, while it has a seat. Each new connection is another object. */
  get transport(): LimitedTransport | undefined {
    return this.#state.kind === 'seated' ? this.#state.transport : undefined;
  }

  /** Hands over what has come, and keeps the connection up. It throws when that is over for good. */
  pump(delta: number): void {
    try {
      for (const news of this.#inbox.splice(0)) this.#handle(news);
      this.refreshClaim();
      this.#maintain(delta);
    } catch (error) {
      this.#token.release(error instanceof NetError && error.fault === 'timeout');
      throw error;
    }
  }

  /** Brings the token up to date. Call it in the frame in which the cursor has moved. */
  refreshClaim(): void {
    if (
      this.#token.claim &&
      this.#token.moveTo(this.#caller.cursor(), this.#caller.unverified?.())
    ) {
      this.#caller.claimed(this.#token.claim);
    }
  }

  send(bytes: Uint8Array): void {
    if ('transport' in this.#state) this.#state.transport.send(bytes);
  }

  /** Gives up the seat. */
  leave(): void {
    this.send(fromGuest.write({ type: 'leave' }));
    this.#hangUp();
    this.#state = { kind: 'closed' };
    this.#token.release(false);
    this.clock.close();
  }

  get #call(): string {
    return this.#caller.identity.driver;
  }

  #maintain(delta: number): void {
    const before = this.#state;
    if ('attempt' in before && this.#now - before.attempt.heardAt > this.#caller.timeout) {
      this.#hangUp();
    }
    const now = (this.#now += delta);
    const state = this.#state;
    if (state.kind === 'seated') {
      this.#activeAt = state.transport.now();
      const sent = this.clock.poll();
      if (sent !== undefined) this.send(fromGuest.write({ type: 'ping', sent }));
    } else if (state.kind !== 'closed' && now >= this.#giveUpAt) throw this.#givingUp();
    else if (state.kind === 'waiting' && now >= state.retryAt) this.#dial();
    else if (state.kind === 'greeting' && now >= state.helloAt) this.#greet();
  }

  #givingUp(): NetError {
    const cause = this.#cause;
    if (this.#ending) return this.#ending;
    if (cause instanceof NetError && (cause.fault === 'limit' || cause.fault === 'full'))
      return cause;
    const words = this.status === 'connecting' ? 'cannot be reached' : 'has been lost';
    const detail = cause instanceof Error ? ` (${cause.message})` : '';
    return new NetError('timeout', `${this.#call}: the host ${words}${detail}`, { cause });
  }

  #dial(): void {
    const attempt: Attempt = { subscription: new Subscription(), heardAt: this.#now };
    const lose = (cause?: unknown): void => {
      this.#cause = cause;
      this.#inbox.push(this.#finalError(cause) ?? 'lost');
    };
    const open = (unguarded: Transport): Observable<Uint8Array> => {
      requireTransport(this.#call, unguarded);
      // A host that does not read stops answering, and the timeout sees to that.
      const transport = new LimitedTransport(unguarded, this.#caller.limits, Infinity);
      this.#state = { kind: 'greeting', attempt, transport, helloAt: 0 };
      attempt.heardAt = this.#now;
      this.#greet();
      return transport.message$;
    };
    this.#state = { kind: 'dialling', attempt };
    attempt.subscription.add(
      this.#caller.connector
        .pipe(take(1), switchMap(open))
        .subscribe({ next: (bytes) => this.#hear(attempt, bytes), error: lose, complete: lose }),
    );
  }

  /** Trying again would not help past a limit, or where a connector knows why it was refused. */
  #finalError(cause: unknown): NetError | undefined {
    const state = this.#state;
    if (!(cause instanceof NetError) || mayPass(cause)) return undefined;
    if (!('transport' in state)) return this.#ending ?? cause;
    if (!isPastLimit(cause)) return undefined;
    return cause === state.transport.breach ? this.#inOurName(cause) : cause;
  }

  #greet(): void {
    const state = this.#state;
    if (state.kind !== 'greeting') return;
    const { transport } = state;
    state.helloAt = transport.reliable ? Infinity : this.#now + HELLO_INTERVAL_MS;
    transport.send(fromGuest.write(this.#token.hello(this.#caller.identity, transport.address)));
  }

  #hear(attempt: Attempt, bytes: Uint8Array): void {
    attempt.heardAt = this.#now;
    try {
      const now = 'transport' in this.#state ? this.#state.transport.now() : 0;
      const message = this.#caller.read(bytes, now) as HostMessage | undefined;
      // A pong is timed as it comes. All else waits for the frame.
      if (message?.type === 'pong') this.clock.receive(message.sent, message.time);
      else if (message) this.#enqueue(attempt, message);
      this.#keepAlive(now);
    } catch (error) {
      if (!(error instanceof NetError)) throw error;
      this.#inbox.push(this.#inOurName(error));
      attempt.subscription.unsubscribe();
    }
  }

  #enqueue(attempt: Attempt, message: HostMessage): void {
    if (this.#inbox.push(message) <= MAX_INBOX) return;
    const state = this.#state;
    if (!('transport' in state && state.transport.reliable)) return void this.#inbox.shift();
    // The host does not send anything twice over a reliable connection, so only a new one will do.
    this.#inbox.push('lost');
    attempt.subscription.unsubscribe();
  }

  /** Messages reach a page that gets no frames, so it can answer them and keep its seat. */
  #keepAlive(now: number): void {
    if (this.#state.kind !== 'seated' || now - this.#activeAt < KEEP_ALIVE_MS) return;
    this.#activeAt = now;
    if (this.#caller.isStarted()) this.send(fromGuest.write({ type: 'ping', sent: now }));
  }

  #inOurName({ fault, message }: NetError): NetError {
    return new NetError(fault, `${this.#call}: from the host, ${message}`);
  }

  #handle(news: News<Message>): void {
    if (news instanceof NetError) throw news;
    if (!('attempt' in this.#state)) return;
    const message = news as HostMessage | 'lost';
    if (message === 'lost') this.#hangUp();
    else if (message.type === 'goodbye') this.#takeGoodbye(message);
    else if (message.type === 'welcome') this.#takeWelcome(message);
    else if (this.#state.kind === 'seated') {
      this.#token.notePlaying();
      // Last words may take any time, as long as they keep coming.
      if (this.#ending) this.#giveUpAt = this.#now + this.#caller.timeout;
      this.#caller.receive(news as Message);
    }
  }

  #takeGoodbye(goodbye: Goodbye): void {
    const error = errorOf(this.#call, goodbye);
    this.refreshClaim();
    // 'token' comes from a connector whose own way back has gone. The next connection starts afresh.
    const isPassing = goodbye.mayPass || error.fault === 'timeout' || error.fault === 'token';
    if (this.#token.isBehind(goodbye.cursor ?? 0)) this.#askForLastWords(error);
    else if (!isPassing) throw this.#ending ?? error;
    this.#cause = error;
    this.#hangUp();
  }

  /** The host has just answered, so it is worth trying again soon, however long the break has been. */
  #askForLastWords(ending: NetError): void {
    if (!this.#ending) this.#giveUpAt = this.#now + this.#caller.timeout;
    this.#ending = ending;
    this.#retryDelay = FIRST_RETRY_MS;
  }

  #takeWelcome(welcome: Welcome): void {
    const state = this.#state;
    if (state.kind !== 'greeting') return;
    const { attempt, transport } = state;
    // The host has forgotten the match that ended, and offers a seat in another.
    if (this.#ending && !welcome.isOver) throw this.#ending;
    this.#state = { kind: 'seated', attempt, transport };
    this.#reconnectWindow = welcome.reconnectWindow;
    this.#retryDelay = FIRST_RETRY_MS;
    this.#cause = undefined;
    this.clock.follow(() => nowAt(transport));
    this.#caller.welcome(welcome, this.#token.welcome(welcome));
    this.#caller.claimed(this.#token.claim!);
  }

  #hangUp(): void {
    const state = this.#state;
    if (!('attempt' in state)) return;
    this.#state = { kind: 'waiting', retryAt: this.#now + this.#retryDelay };
    state.attempt.subscription.unsubscribe();
    if ('transport' in state) state.transport.close();
    this.#inbox = [];
    this.#retryDelay = Math.min(2 * this.#retryDelay, LAST_RETRY_MS);
    if (state.kind === 'seated' && !this.#ending)
      this.#giveUpAt = this.#now + this.#reconnectWindow + this.#caller.rejoinTime;
  }
}
