import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fail, requireString } from '../internal/check';
import type { EndpointOptions } from './types';

/** An HTTP server to take upgrades from. */
export interface Listener {
  readonly server: Server;
  /** Known only for a server of our own. */
  readonly origin?: string;
  /** Closes a server of our own, and leaves the user's alone. */
  release(): Promise<void>;
}

export async function listen(call: string, options: EndpointOptions): Promise<Listener> {
  const { server, port, hostname } = options;
  if (server === undefined) return listenAlone(call, options);
  if (port !== undefined || hostname !== undefined) {
    throw new TypeError(`${call}: give either a server, or a port and hostname, but not both`);
  }
  // An Express or Koa app has `on` too, but is never told of upgrades.
  if (typeof (server as Partial<Server> | null)?.closeAllConnections !== 'function') {
    fail(call, 'server', 'an http.Server, such as app.listen returns', server);
  }
  return { server: server as Server, release: () => Promise.resolve() };
}

async function listenAlone(call: string, options: EndpointOptions): Promise<Listener> {
  const { port, hostname = '127.0.0.1' } = options;
  if (port === undefined) throw new TypeError(`${call}: give a port to listen on, or a server`);
  if (!(Number.isInteger(port) && port >= 0 && port <= 65535)) {
    fail(call, 'port', 'a whole number from 0 to 65535', port);
  }
  requireString(call, 'hostname', hostname);

  const server = createServer((_, response) => {
    response.writeHead(426, { Upgrade: 'websocket' }).end('Only WebSockets are served here.');
  });
  await once(server.listen(port, hostname), 'listening').catch((cause: Error) => {
    throw new Error(`${call}: cannot listen on port ${port} (${cause.message})`, { cause });
  });

  const bound = server.address() as AddressInfo;
  const host = bound.family === 'IPv6' ? `[${bound.address}]` : bound.address;
  return {
    server,
    origin: `ws://${host}:${bound.port}`,
    async release() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
