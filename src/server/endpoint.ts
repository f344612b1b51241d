import { once } from 'node:events';
import { type ServerOptions, WebSocketServer } from 'ws';
import { fail } from '../internal/check';
import { NetError, type Transport } from '../net';
import { refuse } from '../net/handshake';
import { fromWebSocket } from '../net/web-socket';
import { listen } from './listen';
import type { EndpointOptions } from './types';
import { claimUpgrades } from './upgrades';

const MAX_NAME = 100;
/** How long a client has to answer the closing of its socket, in milliseconds. */
const CLOSE_TIMEOUT = 1000;

/** WebSockets at `<path>/<name>`. What is said over them is not its business. */
export interface Endpoint {
  readonly url: string | undefined;
  /** Takes no more connections, and resolves once their owners have closed those that it gave. */
  close(): Promise<void>;
}

export async function openEndpoint(
  call: string,
  options: EndpointOptions & { path: string },
  accept: (name: string, transport: Transport) => void,
): Promise<Endpoint> {
  const path = readPath(call, options.path);
  const listener = await listen(call, options);
  // The types of `ws` lack `closeTimeout`.
  const settings = { noServer: true, closeTimeout: CLOSE_TIMEOUT } as ServerOptions;
  const sockets = new WebSocketServer(settings);

  const unclaim = claimUpgrades(call, listener.server, path, (escaped, ...upgrade) =>
    sockets.handleUpgrade(...upgrade, (socket) => {
      const transport = fromWebSocket(call, socket);
      const name = readName(escaped);
      // A page is not shown why an upgrade failed, so the refusal comes after it.
      if (name instanceof NetError) refuse(transport, name);
      else accept(name, transport);
    }),
  );

  return {
    url: listener.origin && listener.origin + path,
    async close() {
      unclaim();
      const drained = once(sockets, 'close');
      sockets.close();
      await Promise.all([drained, listener.release()]);
    },
  };
}

/** The path as a client would send it, without a slash at its end. */
function readPath(call: string, path: string): string {
  if (typeof path !== 'string' || !/^\/[^?#]*$/.test(path)) {
    fail(call, 'path', 'a path such as "/rooms"', path);
  }
  return new URL(`ws://host${path}`).pathname.replace(/\/$/, '');
}

function readName(escaped: string): string | NetError {
  try {
    const name = decodeURIComponent(escaped);
    if (name && name.length <= MAX_NAME) return name;
    const words = `a room's name must have 1 to ${MAX_NAME} characters, got ${name.length}`;
    return new NetError(name ? 'limit' : 'malformed', words);
  } catch {
    return new NetError('malformed', "a room's name must be escaped with encodeURIComponent");
  }
}
