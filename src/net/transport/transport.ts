import type { Observable } from 'rxjs';
import { requireFunction, requireObject, requireObservable } from '../../internal/validate';

/**
 * One end of an open connection. A message arrives whole or not at all. Unless the transport is
 * `reliable`, it may also come twice or out of order.
 */
export interface Transport {
  /** What arrives. It completes when either end closes, and fails when the connection does. */
  readonly message$: Observable<Uint8Array>;
  /** Does nothing once it is closed. The caller leaves the bytes unchanged afterwards. */
  send(bytes: Uint8Array): void;
  /** What has been sent may still arrive. */
  close(): void;
  /**
   * Whether every message arrives, once and in order, for as long as the connection lasts, as over a
   * WebSocket. Nothing is then sent twice.
   */
  readonly reliable?: boolean | undefined;
  /** Names the server and room that it leads to. A page stores its seat's token under that name. */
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
