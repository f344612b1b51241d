import { noop, Observable, Subscription } from 'rxjs';
import { type CloseReason, COMPLETED, Emitter, Lifetime } from '../../internal/emitter';
import type { Transport } from './transport';

/** The socket, port or channel that carries a transport's bytes. */
export interface Carrier extends Pick<Transport, 'reliable' | 'address'> {
  send(bytes: Uint8Array): void;
  /** Called once, whichever end closed the transport. */
  close(): void;
  buffered?(): number;
  now?(): number;
}

/** Observes a transport's traffic, for a server's statistics. */
export interface TrafficMonitor {
  received(bytes: Uint8Array): void;
  sent(bytes: Uint8Array): void;
  ended(): void;
}

/** Takes a transport's messages without a subscription. `receive` must not throw. */
export interface MessageListener {
  receive(bytes: Uint8Array): void;
}

/** The most messages that wait for a first subscriber. */
const MAX_EARLY_MESSAGES = 1024;

/**
 * The part that all transports share. Messages that arrive before the first subscriber are queued
 * for that subscriber.
 */
export class BaseTransport implements Transport {
  monitor: TrafficMonitor | undefined;
  readonly #carrier: Carrier;
  readonly #lifetime = new Lifetime(noop);
  #isOpen = true;
  #listener: MessageListener | undefined;
  /** Made for the first subscriber of `message$`. */
  #messages: Emitter<Uint8Array> | undefined;
  #earlyMessages: Uint8Array[] | undefined = [];

  readonly message$ = new Observable<Uint8Array>((subscriber) => {
    for (const bytes of this.#earlyMessages ?? []) subscriber.next(bytes);
    this.#earlyMessages = undefined;
    this.#messages ??= new Emitter(this.#lifetime);
    return this.#messages.asObservable().subscribe(subscriber);
  });

  /** Ends as `message$` does, but emits nothing, and so costs nothing for each message. */
  readonly end$: Observable<never> = this.#lifetime.stream(noop);

  constructor(carrier: Carrier) {
    this.#carrier = carrier;
  }

  get reliable(): boolean {
    return this.#carrier.reliable ?? false;
  }

  get address(): string | undefined {
    return this.#carrier.address;
  }

  get buffered(): number {
    return this.#carrier.buffered?.() ?? 0;
  }

  /**
   * Hands each message straight to a listener, of which there can be one. A subscription to
   * `message$` puts many objects on each message's way, and a full server has none of them in its cache.
   */
  listen(listener: MessageListener): Subscription {
    for (const bytes of this.#earlyMessages ?? []) listener.receive(bytes);
    this.#earlyMessages = undefined;
    this.#listener = listener;
    return new Subscription(() => (this.#listener = undefined));
  }

  get hasListener(): boolean {
    return this.#listener !== undefined;
  }

  now(): number {
    return this.#carrier.now?.() ?? performance.now();
  }

  send(bytes: Uint8Array): void {
    if (!this.#isOpen) return;
    this.#carrier.send(bytes);
    this.monitor?.sent(bytes);
  }

  close(): void {
    this.end(COMPLETED);
  }

  deliver(bytes: Uint8Array): void {
    if (!this.#isOpen) return;
    this.monitor?.received(bytes);
    if (!this.#earlyMessages) {
      this.#messages?.emit(bytes);
      this.#listener?.receive(bytes);
    } else if (this.#earlyMessages.length < MAX_EARLY_MESSAGES) this.#earlyMessages.push(bytes);
  }

  end(reason: CloseReason): void {
    this.#lifetime.end(reason, () => {
      this.#isOpen = false;
      this.monitor?.ended();
      this.#carrier.close();
    });
  }
}
