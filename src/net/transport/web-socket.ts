import { describe } from '../../internal/validate';
import { BaseTransport } from './base-transport';
import { NetError } from './net-error';
import type { Transport } from './transport';

/** What we use of a WebSocket. A browser's has it, and so has that of `ws`. */
export interface WebSocketLike {
  readonly url?: string;
  binaryType: string;
  readonly readyState: number;
  readonly bufferedAmount: number;
  send(bytes: Uint8Array<ArrayBuffer>): void;
  close(): void;
  addEventListener(type: 'open' | 'error', listener: (event: object) => void): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
  addEventListener(type: 'close', listener: (event: Closure) => void): void;
}

interface Closure {
  readonly code: number;
  readonly reason: string;
}

const OPEN = 1;
/** The close codes of an end that was meant: normal, going away, and no code given. */
const ORDERLY = [1000, 1001, 1005];

/** A transport on a socket that is open. */
export function fromWebSocket(call: string, socket: WebSocketLike): Transport {
  const transport = sendOverWebSocket(call, socket);
  socket.binaryType = 'arraybuffer';
  socket.addEventListener('message', ({ data }) => {
    if (typeof data !== 'string') return transport.deliver(new Uint8Array(data as ArrayBuffer));
    const words = `${call}: the other end sent text, not bytes: ${describe(data.slice(0, 40))}`;
    transport.end({ error: new NetError('malformed', words) });
  });
  return transport;
}

/** A transport that sends over the socket and ends with it. The caller delivers what arrives. */
export function sendOverWebSocket(call: string, socket: WebSocketLike): BaseTransport {
  const transport = new BaseTransport({
    reliable: true,
    address: socket.url,
    send(bytes) {
      // A socket starts to close well before it tells us, and browsers log each send after that.
      if (socket.readyState === OPEN) socket.send(bytes as Uint8Array<ArrayBuffer>);
    },
    close: () => socket.close(),
    buffered: () => socket.bufferedAmount,
  });
  const breakOff = (detail: string): void =>
    transport.end({ error: new Error(`${call}: the connection broke${detail}`) });

  // This listener stays after the end: `ws` throws an error that nobody hears.
  socket.addEventListener('error', (event) => breakOff(detailOf(event)));
  socket.addEventListener('close', ({ code, reason }) => {
    if (ORDERLY.includes(code)) transport.close();
    else breakOff(` (code ${code}${reason && `, ${describe(reason)}`})`);
  });
  return transport;
}

/** What an error event says, in brackets. In a browser it says nothing. */
export function detailOf(event: { message?: unknown }): string {
  return typeof event.message === 'string' && event.message ? ` (${event.message})` : '';
}
