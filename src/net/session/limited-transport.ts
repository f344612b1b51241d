import { Observable, type Subscriber } from 'rxjs';
import { RateLimiter } from '../../internal/util';
import {
  type ConnectionLimits,
  type NetError,
  nowAt,
  pastLimit,
  type Transport,
} from '../transport';
import { isGoodbye } from './handshake';

/** The most that counts between two looks at a full buffer. Our stall is not the reader's fault. */
const LONGEST_LOOK = 500;

/**
 * A transport held to limits, for one subscriber. Past a limit `message$` fails with a `NetError`,
 * and the transport stays open to be told why. Whatever the transport throws fails `message$` too.
 */
export class LimitedTransport implements Transport {
  /** The limit that the other end has passed, as opposed to an error of the transport's own. */
  breach: NetError | undefined;
  readonly #inner: Transport;
  /** How many milliseconds the send buffer may stay full. */
  readonly #patience: number;
  #limits: ConnectionLimits;
  #subscriber: Subscriber<Uint8Array> | undefined;
  readonly #messageRate: RateLimiter;
  #full: { lookedAt: number; duration: number } | undefined;

  readonly message$ = new Observable<Uint8Array>((subscriber) => {
    this.#subscriber = subscriber;
    return this.#inner.message$.subscribe({
      next: (bytes) => {
        try {
          this.#admit(bytes);
          subscriber.next(bytes);
        } catch (error) {
          subscriber.error(error);
        }
      },
      error: (error: unknown) => subscriber.error(error),
      complete: () => subscriber.complete(),
    });
  });

  constructor(inner: Transport, limits: ConnectionLimits, patience: number) {
    this.#inner = inner;
    this.#limits = limits;
    this.#messageRate = new RateLimiter(limits.messageRate);
    this.#patience = patience;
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
  allow(limits: Partial<ConnectionLimits>): void {
    this.#limits = { ...this.#limits, ...limits };
    this.#messageRate.perSecond = this.#limits.messageRate;
  }

  /** Whether a message would be sent now. Its size does not matter, only what waits before it. */
  hasRoom(): boolean {
    if (this.buffered <= this.#limits.sendBuffer) {
      this.#full = undefined;
      return true;
    }
    const now = this.now();
    const full = (this.#full ??= { lookedAt: now, duration: 0 });
    full.duration += Math.min(now - full.lookedAt, LONGEST_LOOK);
    full.lookedAt = now;
    if (full.duration >= this.#patience) {
      const what = `what was sent has gone unread for ${this.#patience} ms`;
      this.#subscriber?.error(this.#past(what, 'sendBuffer'));
    }
    return false;
  }

  /** Without room, all but a goodbye is lost. Ask `hasRoom` first for what will not be sent again. */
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

  #admit({ length }: Uint8Array): void {
    const { messageBytes } = this.#limits;
    if (length > messageBytes) {
      throw this.#past(`a message has ${length} bytes`, 'messageBytes');
    }
    if (!this.#messageRate.spend(1, nowAt(this.#inner))) {
      throw this.#past('too many messages came in a second', 'messageRate');
    }
  }

  #past(what: string, name: keyof ConnectionLimits): NetError {
    return (this.breach = pastLimit(what, name, this.#limits[name]));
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
