import { Observable, type Subscriber } from 'rxjs';
import { RateLimiter } from '../../internal/util';
import {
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
  #subscriber: Subscriber<Uint8Array> | undefined;
  readonly #messageRate: RateLimiter;
  #full: { checkedAt: number; duration: number } | undefined;

  readonly message$ = new Observable<Uint8Array>((subscriber) => {
    this.#subscriber = subscriber;
    return this.#inner.message$.subscribe({
      next: (bytes) => {
        try {
          this.#checkIncoming(bytes);
          subscriber.next(bytes);
        } catch (error) {
          subscriber.error(error);
        }
      },
      error: (error: unknown) => subscriber.error(error),
      complete: () => subscriber.complete(),
    });
  });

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
    return this.#attempt(() => this.#inner.buffered) ?? 0;
  }

  now(): number {
    return this.#attempt(() => nowAt(this.#inner)) ?? 0;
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
      this.#subscriber?.error(this.#recordViolation(what, 'sendBuffer'));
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
    this.#attempt(() => this.#inner.send(bytes));
  }

  close(): void {
    this.#attempt(() => this.#inner.close());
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

  #attempt<T>(action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      this.#subscriber?.error(error);
      return undefined;
    }
  }
}
