import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fail, requireString } from '../internal/check';
import type { EndpointOptions } from './types';

/** The sockets allowed beyond `limits.connections`: those yet to ask, or being told why not. */
const HEADROOM = 256;
/** In milliseconds. A socket has that long for its request, which is checked that often. */
const TIMEOUTS = { headersTimeout: 5000, requestTimeout: 5000, connectionsCheckingInterval: 1000 };

/** An HTTP server to take upgrades from. */
export interface Listener {
  readonly server: Server;
  /** Whether it is ours, so that no path on it is anyone else's. */
  readonly isOwn: boolean;
  /** Known only for a server of our own. */
  readonly origin?: string;
  /** Closes a server of our own, and leaves the user's alone. */
  release(): Promise<void>;
}

export async function listen(
  call: string,
  options: EndpointOptions,
  connections: number,
): Promise<Listener> {
  const { server, port, hostname } = options;
  if (server === undefined) return listenAlone(call, options, connections);
  if (port !== undefined || hostname !== undefined) {
    throw new TypeError(`${call}: give either a server, or a port and hostname, but not both`);
  }
  // An Express or Koa app has `on` too, but is never told of upgrades.
  if (typeof (server as Partial<Server> | null)?.closeAllConnections !== 'function') {
    fail(call, 'server', 'an http.Server, such as app.listen returns', server);
  }
  return { server: server as Server, isOwn: false, release: () => Promise.resolve() };
}

async function listenAlone(
  call: string,
  options: EndpointOptions,
  connections: number,
): Promise<Listener> {
  const { port, hostname = '127.0.0.1' } = options;
  if (port === undefined) throw new TypeError(`${call}: give a port to listen on, or a server`);
  if (!(Number.isInteger(port) && port >= 0 && port <= 65535)) {
    fail(call, 'port', 'a whole number from 0 to 65535', port);
  }
  requireString(call, 'hostname', hostname);

  const server = createServer(TIMEOUTS, (_, response) => {
    response
      .writeHead(426, { Upgrade: 'websocket', Connection: 'close' })
      .end('Only WebSockets are served here.');
  });
  server.maxConnections = connections + HEADROOM;
  await once(server.listen(port, hostname), 'listening').catch((cause: Error) => {
    throw new Error(`${call}: cannot listen on port ${port} (${cause.message})`, { cause });
  });

  const bound = server.address() as AddressInfo;
  const host = bound.family === 'IPv6' ? `[${bound.address}]` : bound.address;
  return {
    server,
    isOwn: true,
    origin: `ws://${host}:${bound.port}`,
    async release() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
