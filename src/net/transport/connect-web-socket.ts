import { Observable } from 'rxjs';
import { fail, requireFunction, requireKnownOptions } from '../../internal/validate';
import type { Connector } from './transport';
import { detailOf, fromWebSocket, type WebSocketLike } from './web-socket';

export interface WebSocketOptions {
  /** The class to connect with; the global one by default. Node 20 has none: pass that of `ws`. */
  WebSocket?: new (url: string) => WebSocketLike;
}

/**
 * Opens a WebSocket for each subscription, emits its transport, and completes. Unsubscribing gives
 * up a socket that is still opening. One that has been emitted is the subscriber's to close.
 *
 * @param url - A `ws:` or `wss:` address. An `http:` or `https:` one stands for its twin, and in a
 * browser a relative one counts from the page.
 *
 * @example
 * const match = predict(arena, { loop, server: connectWebSocket('/rooms/lobby') });
 */
export function connectWebSocket(url: string | URL, options: WebSocketOptions = {}): Connector {
  return dialWebSocket('connectWebSocket', url, options);
}

/** The same, with errors in the name of `call`. */
export function dialWebSocket(
  call: string,
  url: string | URL,
  options: WebSocketOptions,
): Connector {
  const address = readAddress(call, url);
  const Socket = readClass(call, options);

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

/** An address counted from the page's, or '' if the text is none. */
function resolve(text: string): string {
  try {
    return new URL(text, typeof location === 'undefined' ? undefined : location.href).href;
  } catch {
    return '';
  }
}

function readClass(call: string, options: WebSocketOptions): new (url: string) => WebSocketLike {
  requireKnownOptions(call, options, ['WebSocket']);
  const { WebSocket = globalThis.WebSocket } = options;
  if (WebSocket === undefined) {
    throw new Error(`${call}: there is no global WebSocket here. Pass { WebSocket }, from "ws"`);
  }
  requireFunction(call, 'WebSocket', WebSocket);
  return WebSocket;
}
