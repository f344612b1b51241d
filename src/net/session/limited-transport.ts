import { Observable, type Observer, Subscription } from 'rxjs';
import { reportUnhandledError } from '../../internal/emitter';
import { RateLimiter } from '../../internal/util';
import {
  BaseTransport,
  type ConnectionLimits,
  limitError,
  type NetError,
  nowAt,
  type Transport,
} from '../transport';
import { isGoodbye } from './handshake';

/**
 * The most time that counts between two checks of a full buffer. A local stall is not the reader's
 * fault.
 */
const MAX_CHECK_INTERVAL_MS = 500;

/**
 * Enforces `ConnectionLimits` on a transport, for one subscriber. Past a limit, `message$` fails
 * with a `NetError`, and the transport stays open for a goodbye. Whatever the inner transport
 * throws fails `message$` too.
 */
export class LimitedTransport implements Transport {
  /** The limit that the other end has passed, as opposed to an error of the transport's own. */
  violation: NetError | undefined;
  readonly #inner: Transport;
  /** How long the send buffer may stay full. */
  readonly #sendTimeoutMs: number;
  #limits: ConnectionLimits;
  #observer: Observer<Uint8Array> | undefined;
  #subscription: Subscription | undefined;
  readonly #messageRate: RateLimiter;
  #full: { checkedAt: number; duration: number } | undefined;

  readonly message$ = new Observable<Uint8Array>((subscriber) => this.listen(subscriber));

  constructor(inner: Transport, limits: ConnectionLimits, sendTimeoutMs: number) {
    this.#inner = inner;
    this.#limits = limits;
    this.#messageRate = new RateLimiter(limits.messageRate);
    this.#sendTimeoutMs = sendTimeoutMs;
  }

  get reliable(): boolean {
    return this.#inner.reliable === true;
  }

  get address(): string | undefined {
    return this.#inner.address;
  }

  get buffered(): number {
    try {
      return this.#inner.buffered ?? 0;
    } catch (error) {
      this.#fail(error);
      return 0;
    }
  }

  now(): number {
    try {
      return nowAt(this.#inner);
    } catch (error) {
      this.#fail(error);
      return 0;
    }
  }

  /** Subscribes to `message$` with one step fewer for each message, for a host of many guests. */
  listen(observer: Observer<Uint8Array>): Subscription {
    this.#observer = observer;
    const subscription = (this.#subscription = new Subscription(
      () => (this.#observer = undefined),
    ));
    const inner = this.#inner;
    const isDirect = inner instanceof BaseTransport && !inner.hasListener;
    if (isDirect) subscription.add(inner.listen(this));
    subscription.add(
      (isDirect ? inner.end$ : inner.message$).subscribe({
        next: (bytes) => this.receive(bytes),
        error: (error: unknown) => this.#fail(error),
        complete: () => this.#end((last) => last.complete()),
      }),
    );
    return subscription;
  }

  /** Checks a message from the inner transport, and passes it on. */
  receive(bytes: Uint8Array): void {
    try {
      this.#checkIncoming(bytes);
      this.#observer?.next(bytes);
    } catch (error) {
      this.#fail(error);
    }
  }

  /** Changes some limits, once it is known who is at the other end. */
  setLimits(limits: Partial<ConnectionLimits>): void {
    this.#limits = { ...this.#limits, ...limits };
    this.#messageRate.perSecond = this.#limits.messageRate;
  }

  /**
   * Whether a message would be sent now. Only the bytes that wait matter, not the message's size.
   */
  hasRoom(): boolean {
    if (this.buffered <= this.#limits.sendBuffer) {
      this.#full = undefined;
      return true;
    }
    const now = this.now();
    const full = (this.#full ??= { checkedAt: now, duration: 0 });
    full.duration += Math.min(now - full.checkedAt, MAX_CHECK_INTERVAL_MS);
    full.checkedAt = now;
    if (full.duration >= this.#sendTimeoutMs) {
      const what = `what was sent has gone unread for ${this.#sendTimeoutMs} ms`;
      this.#fail(this.#recordViolation(what, 'sendBuffer'));
    }
    return false;
  }

  /**
   * Sends a message, or drops it if there is no room. A goodbye is never dropped. Check `hasRoom`
   * first for a message that will not be sent again.
   */
  send(bytes: Uint8Array): void {
    if (isGoodbye(bytes) || this.hasRoom()) this.sendLast(bytes);
  }

  /** Sends a message however much is waiting, since the connection is about to close. */
  sendLast(bytes: Uint8Array): void {
    try {
      this.#inner.send(bytes);
    } catch (error) {
      this.#fail(error);
    }
  }

  close(): void {
    try {
      this.#inner.close();
    } catch (error) {
      this.#fail(error);
    }
  }

  #checkIncoming({ length }: Uint8Array): void {
    const { messageBytes } = this.#limits;
    if (length > messageBytes) {
      throw this.#recordViolation(`a message has ${length} bytes`, 'messageBytes');
    }
    if (!this.#messageRate.spend(1, nowAt(this.#inner))) {
      throw this.#recordViolation('too many messages came in a second', 'messageRate');
    }
  }

  #recordViolation(what: string, name: keyof ConnectionLimits): NetError {
    return (this.violation = limitError(what, name, this.#limits[name]));
  }

  #fail(error: unknown): void {
    this.#end((last) => last.error(error));
  }

  /** Tells the observer of the end, once. It hears nothing afterwards. */
  #end(notify: (observer: Observer<Uint8Array>) => void): void {
    const observer = this.#observer;
    if (!observer) return;
    this.#observer = undefined;
    try {
      notify(observer);
    } catch (error) {
      reportUnhandledError(error);
    }
    this.#subscription?.unsubscribe();
  }
}
