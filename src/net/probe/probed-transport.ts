import { Observable, type Observer, Subject, type Subscription } from 'rxjs';
import type { Transport } from '../transport';

/** Puts something between a match and its connection, as `route.degrade` does. */
export type Detour = (transport: Transport) => Transport;

interface Traffic {
  bytesSent: number;
  bytesReceived: number;
}

interface OpenDetour {
  /** Takes the inner transport's messages into the detour. */
  readonly entrance: Observer<Uint8Array>;
  /** The match's end of the detour. */
  readonly transport: Transport;
  readonly subscription: Subscription;
}

/**
 * A transport for one subscriber, which counts its bytes and can be rerouted while it is open. Bytes
 * count as they come out of a detour, so the totals show what gets through.
 */
export class ProbedTransport implements Transport {
  #subscriber: Observer<Uint8Array> | undefined;
  #detour: OpenDetour | undefined;

  readonly #toMatch: Observer<Uint8Array> = {
    next: (bytes) => {
      this.traffic.bytesReceived += bytes?.length ?? 0;
      this.#subscriber?.next(bytes);
    },
    error: (error: unknown) => this.#subscriber?.error(error),
    complete: () => this.#subscriber?.complete(),
  };

  readonly message$ = new Observable<Uint8Array>((subscriber) => {
    this.#subscriber = subscriber;
    const next = (): Observer<Uint8Array> => this.#detour?.entrance ?? this.#toMatch;
    return this.inner.message$.subscribe({
      next: (bytes) => next().next(bytes),
      error: (error: unknown) => next().error(error),
      complete: () => next().complete(),
    });
  });

  constructor(
    private readonly inner: Transport,
    private readonly traffic: Traffic,
    private readonly onClose: () => void,
  ) {}

  get reliable(): boolean | undefined {
    return this.inner.reliable;
  }

  get address(): string | undefined {
    return this.inner.address;
  }

  get buffered(): number {
    return (this.#detour?.transport ?? this.inner).buffered ?? 0;
  }

  now(): number {
    return this.inner.now ? this.inner.now() : performance.now();
  }

  send(bytes: Uint8Array): void {
    if (this.#detour) this.#detour.transport.send(bytes);
    else this.#sendDirectly(bytes);
  }

  close(): void {
    this.onClose();
    (this.#detour?.transport ?? this.inner).close();
  }

  reroute(detour: Detour | undefined): void {
    this.#detour?.subscription.unsubscribe();
    this.#detour = detour && this.#open(detour);
  }

  #open(detour: Detour): OpenDetour {
    const { inner } = this;
    const entrance = new Subject<Uint8Array>();
    // A detour calls the inner transport from its timers, where the match could not catch an error.
    const attempt = (action: () => void): void => {
      try {
        action();
      } catch (error) {
        this.#toMatch.error(error);
      }
    };
    const transport = detour({
      message$: entrance,
      reliable: inner.reliable,
      get buffered() {
        return inner.buffered ?? 0;
      },
      send: (bytes) => attempt(() => this.#sendDirectly(bytes)),
      close: () => attempt(() => inner.close()),
    });
    return { entrance, transport, subscription: transport.message$.subscribe(this.#toMatch) };
  }

  #sendDirectly(bytes: Uint8Array): void {
    this.inner.send(bytes);
    this.traffic.bytesSent += bytes.length;
  }
}
