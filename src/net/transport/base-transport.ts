import { COMPLETED, type CloseReason, Lifetime, Emitter } from '../../internal/emitter';
import type { Transport } from './transport';
import { noop, Observable } from 'rxjs';

/** What carries a transport's bytes. */
export interface Wire extends Pick<Transport, 'reliable' | 'address'> {
  send(bytes: Uint8Array): void;
  /** Called once, whichever end closed. */
  close(): void;
  buffered?(): number;
  now?(): number;
}

/** Is shown all that passes through a transport. */
export interface Monitor {
  received(bytes: Uint8Array): void;
  sent(bytes: Uint8Array): void;
  ended(): void;
}

/** The most messages that wait for a first subscriber. */
const MAX_EARLY = 1024;

/** The part that all transports share. What comes before anybody listens waits for them. */
export class BaseTransport implements Transport {
  monitor: Monitor | undefined;
  readonly #wire: Wire;
  readonly #lifetime = new Lifetime(noop);
  readonly #subscribers = new Emitter<Uint8Array>(this.#lifetime);
  #early: Uint8Array[] | undefined = [];

  readonly message$ = new Observable<Uint8Array>((subscriber) => {
    for (const bytes of this.#early ?? []) subscriber.next(bytes);
    this.#early = undefined;
    return this.#subscribers.asObservable().subscribe(subscriber);
  });

  constructor(wire: Wire) {
    this.#wire = wire;
  }

  get reliable(): boolean {
    return this.#wire.reliable ?? false;
  }

  get address(): string | undefined {
    return this.#wire.address;
  }

  get buffered(): number {
    return this.#wire.buffered?.() ?? 0;
  }

  now(): number {
    return this.#wire.now?.() ?? performance.now();
  }

  send(bytes: Uint8Array): void {
    if (this.#lifetime.closeReason) return;
    this.#wire.send(bytes);
    this.monitor?.sent(bytes);
  }

  close(): void {
    this.end(COMPLETED);
  }

  deliver(bytes: Uint8Array): void {
    if (this.#lifetime.closeReason) return;
    this.monitor?.received(bytes);
    if (!this.#early) this.#subscribers.emit(bytes);
    else if (this.#early.length < MAX_EARLY) this.#early.push(bytes);
  }

  end(ending: CloseReason): void {
    this.#lifetime.end(ending, () => {
      this.monitor?.ended();
      this.#wire.close();
    });
  }
}
