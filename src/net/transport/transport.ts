import type { Observable } from 'rxjs';
import { requireFunction, requireObject, requireObservable } from '../../internal/validate';

/**
 * One end of an open connection. A message arrives whole or not at all. Unless the transport is
 * `reliable`, a message may also come twice or out of order.
 */
export interface Transport {
  /**
   * The incoming messages. The stream completes when either end closes, and fails when the
   * connection breaks.
   */
  readonly message$: Observable<Uint8Array>;
  /**
   * Sends a message, or does nothing if the transport is closed. Do not change the bytes
   * afterwards.
   */
  send(bytes: Uint8Array): void;
  /** Closes the connection. Messages that were already sent may still arrive. */
  close(): void;
  /**
   * Whether every message arrives, once and in order, for as long as the connection lasts, as over
   * a WebSocket. Nothing is then sent twice.
   */
  readonly reliable?: boolean | undefined;
  /** Names the server and room at the other end. A page stores its seat's token under this name. */
  readonly address?: string | undefined;
  /** The bytes that were sent and have not left yet, where that is known. */
  readonly buffered?: number;
  /** This end's clock in milliseconds, for timing messages; `performance.now` by default. */
  now?(): number;
}

/** A way to reach the other end. Each subscription opens a connection, and emits it once. */
export type Connector = Observable<Transport>;

export function nowAt(transport: Transport): number {
  return transport.now ? transport.now() : performance.now();
}

export function requireTransport(call: string, transport: Transport): void {
  requireObject(call, 'transport', transport);
  requireObservable(call, 'transport.message$', transport.message$);
  for (const name of ['send', 'close'] as const) {
    requireFunction(call, `transport.${name}`, transport[name]);
  }
}
