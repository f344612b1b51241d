import { describe, fail } from '../../internal/validate';
import { BaseTransport } from './base-transport';
import { NetError } from './net-error';
import type { Transport } from './transport';

const CALL = 'fromMessagePort';
const METHODS = ['postMessage', 'addEventListener', 'start', 'close'] as const;
/** A port's last message. Node tells one end that the other has closed, but browsers do not. */
const CLOSE_SIGNAL = null;

/** The members of a `MessagePort` that tickstream uses, in a browser or in Node. */
export interface MessagePortLike {
  postMessage(message: unknown, transfer: ArrayBuffer[]): void;
  addEventListener(type: string, listener: (event: object) => void): void;
  start(): void;
  close(): void;
}

/**
 * A transport on one port of a `MessageChannel`, for a room in a worker or a frame. The transport
 * takes the port over. Call `fromMessagePort` on the other port too. Closing either transport
 * completes both.
 *
 * @example
 * const server = defer(() => {
 *   const { port1, port2 } = new MessageChannel();
 *   worker.postMessage(port2, [port2]); // There: room.accept(fromMessagePort(port))
 *   return of(fromMessagePort(port1));
 * });
 */
export function fromMessagePort(port: MessagePortLike): Transport {
  if (!METHODS.every((name) => typeof port?.[name] === 'function')) {
    fail(CALL, 'port', 'a MessagePort', port);
  }
  const transport = new BaseTransport({
    reliable: true,
    send(bytes) {
      // Posting a view would clone the whole buffer behind it.
      const copy = new Uint8Array(bytes);
      port.postMessage(copy, [copy.buffer]);
    },
    close() {
      port.postMessage(CLOSE_SIGNAL, []);
      port.close();
    },
  });
  const refuse = (what: string): void =>
    transport.end({ error: new NetError('malformed', `${CALL}: the other end sent ${what}`) });

  port.addEventListener('message', ({ data }: { data?: unknown }) => {
    if (data instanceof Uint8Array) transport.deliver(data);
    else if (data === CLOSE_SIGNAL) transport.close();
    else refuse(`${describe(data)}, not bytes`);
  });
  port.addEventListener('messageerror', () => refuse('a message that cannot be read here'));
  port.addEventListener('close', () => transport.close());
  port.start();
  return transport;
}
