import { Observable } from 'rxjs';
import { describe, fail, requireFunction, requireKnownOptions } from '../../internal/validate';
import { BaseTransport } from './base-transport';
import { NetError } from './net-error';
import type { Connector, Transport } from './transport';

export interface WebSocketOptions {
  /**
   * The WebSocket class; the global one by default. Node 20 has none, so pass the class from `ws`.
   */
  WebSocket?: new (url: string) => WebSocketLike;
}

/**
 * Opens a WebSocket for each subscription, emits its transport, and completes. Unsubscribing gives
 * up a socket that is still opening. The subscriber must close a transport once it has been
 * emitted.
 *
 * @param url - A `ws:` or `wss:` address. `http:` is read as `ws:`, and `https:` as `wss:`. In a
 * browser, a relative address is resolved against the page's.
 *
 * @example
 * const match = predict(arena, { loop, server: connectWebSocket('/rooms/lobby') });
 */
export function connectWebSocket(url: string | URL, options: WebSocketOptions = {}): Connector {
  return dialWebSocket('connectWebSocket', url, options);
}

/** `connectWebSocket` for another public function, whose name `call` opens each error message. */
export function dialWebSocket(
  call: string,
  url: string | URL,
  options: WebSocketOptions,
): Connector {
  const address = readAddress(call, url);
  const Socket = readSocketClass(call, options);

  return new Observable((subscriber) => {
    const socket = new Socket(address);
    let isOpening = true;
    socket.addEventListener('open', () => {
      isOpening = false;
      subscriber.next(fromWebSocket(call, socket));
      subscriber.complete();
    });
    socket.addEventListener('error', (event) => {
      if (!isOpening) return;
      isOpening = false;
      subscriber.error(new Error(`${call}: cannot connect to ${address}${detailOf(event)}`));
    });
    return () => {
      if (!isOpening) return;
      isOpening = false;
      socket.close();
    };
  });
}

/** The absolute `ws:` or `wss:` form of an address. */
export function readAddress(call: string, url: string | URL): string {
  const text = url instanceof URL ? url.href : url;
  const href = typeof text === 'string' ? resolve(text) : '';
  if (!/^(ws|http)s?:[^#]*$/.test(href)) fail(call, 'url', 'a ws: or wss: address without #', text);
  return href.replace(/^http/, 'ws');
}

/** Resolves an address against the page's. Returns '' if the text is not an address. */
function resolve(text: string): string {
  try {
    return new URL(text, typeof location === 'undefined' ? undefined : location.href).href;
  } catch {
    return '';
  }
}

function readSocketClass(
  call: string,
  options: WebSocketOptions,
): new (url: string) => WebSocketLike {
  requireKnownOptions(call, options, ['WebSocket']);
  const { WebSocket = globalThis.WebSocket } = options;
  if (WebSocket === undefined) {
    throw new Error(`${call}: there is no global WebSocket here. Pass { WebSocket }, from "ws"`);
  }
  requireFunction(call, 'WebSocket', WebSocket);
  return WebSocket;
}

/**
 * The members of a WebSocket that tickstream uses. A browser's class has them, and so does `ws`.
 */
export interface WebSocketLike {
  readonly url?: string;
  binaryType: string;
  readonly readyState: number;
  readonly bufferedAmount: number;
  send(bytes: Uint8Array<ArrayBuffer>): void;
  close(): void;
  addEventListener(type: 'open' | 'error', listener: (event: object) => void): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
  addEventListener(type: 'close', listener: (event: CloseEventLike) => void): void;
}

interface CloseEventLike {
  readonly code: number;
  readonly reason: string;
}

const OPEN = 1;
/** The close codes of a deliberate close: normal, going away, and no code given. */
const CLEAN_CLOSE_CODES = [1000, 1001, 1005];

/** A transport on a socket that is open. */
export function fromWebSocket(call: string, socket: WebSocketLike): Transport {
  const transport = sendOverWebSocket(socket, (text) => new Error(`${call}: ${text}`));
  socket.binaryType = 'arraybuffer';
  socket.addEventListener('message', ({ data }) => {
    if (typeof data !== 'string') return transport.deliver(new Uint8Array(data as ArrayBuffer));
    const message = `${call}: the other end sent text, not bytes: ${describe(data.slice(0, 40))}`;
    transport.end({ error: new NetError('malformed', message) });
  });
  return transport;
}

/** Makes an error whose message opens with the public function's name. */
export type CreateError = (text: string, options?: ErrorOptions) => Error;

/** A transport that sends over the socket and ends with it. The caller delivers what arrives. */
export function sendOverWebSocket(socket: WebSocketLike, createError: CreateError): BaseTransport {
  const transport = new BaseTransport({
    reliable: true,
    address: socket.url,
    send(bytes) {
      // A socket starts to close well before its `close` event, and browsers log each later send.
      if (socket.readyState === OPEN) socket.send(bytes as Uint8Array<ArrayBuffer>);
    },
    close: () => socket.close(),
    buffered: () => socket.bufferedAmount,
  });
  const endWithError = (detail: string): void =>
    transport.end({ error: createError(`the connection broke${detail}`) });

  // This listener stays after the end, since `ws` throws an error that has no listener.
  socket.addEventListener('error', (event) => endWithError(detailOf(event)));
  socket.addEventListener('close', ({ code, reason }) => {
    if (CLEAN_CLOSE_CODES.includes(code)) transport.close();
    else endWithError(` (code ${code}${reason && `, ${describe(reason)}`})`);
  });
  return transport;
}

/** The message of an error event, in brackets. A browser's error events have no message. */
export function detailOf(event: { message?: unknown }): string {
  return typeof event.message === 'string' && event.message ? ` (${event.message})` : '';
}
