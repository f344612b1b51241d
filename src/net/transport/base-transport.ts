import { noop, Observable } from 'rxjs';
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
  readonly #messages = new Emitter<Uint8Array>(this.#lifetime);
  #earlyMessages: Uint8Array[] | undefined = [];

  readonly message$ = new Observable<Uint8Array>((subscriber) => {
    for (const bytes of this.#earlyMessages ?? []) subscriber.next(bytes);
    this.#earlyMessages = undefined;
    return this.#messages.asObservable().subscribe(subscriber);
  });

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

  now(): number {
    return this.#carrier.now?.() ?? performance.now();
  }

  send(bytes: Uint8Array): void {
    if (this.#lifetime.closeReason) return;
    this.#carrier.send(bytes);
    this.monitor?.sent(bytes);
  }

  close(): void {
    this.end(COMPLETED);
  }

  deliver(bytes: Uint8Array): void {
    if (this.#lifetime.closeReason) return;
    this.monitor?.received(bytes);
    if (!this.#earlyMessages) this.#messages.emit(bytes);
    else if (this.#earlyMessages.length < MAX_EARLY_MESSAGES) this.#earlyMessages.push(bytes);
  }

  end(reason: CloseReason): void {
    this.#lifetime.end(reason, () => {
      this.monitor?.ended();
      this.#carrier.close();
    });
  }
}
