import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { fail, requireString } from '../../internal/validate';
import { AddressQuota } from './address-quota';
import type { Addresses } from './addresses';
import type { EndpointLimits, EndpointOptions } from './endpoint-config';

/**
 * The sockets allowed beyond `limits.connections`: those that have sent no request yet, or are
 * being refused.
 */
const SPARE_SOCKETS = 256;
/** The sockets allowed to one address beyond `limits.connectionsPerAddress`. */
const SPARE_SOCKETS_PER_ADDRESS = 32;
/** How long a socket has to send its request, and how often Node checks. */
const HTTP_TIMEOUTS_MS = {
  headersTimeout: 5000,
  requestTimeout: 5000,
  connectionsCheckingInterval: 1000,
};

/** An HTTP server to take upgrades from. */
export interface Listener {
  readonly server: Server;
  /** Whether the endpoint made the server, and so answers on every path. */
  readonly isOwn: boolean;
  /** The server's `ws://host:port`, which is known only if the endpoint made the server. */
  readonly origin?: string;
  /** Closes a server of our own, and leaves the user's alone. */
  release(): Promise<void>;
}

export async function listen(
  call: string,
  options: EndpointOptions,
  limits: EndpointLimits,
  addresses: Addresses,
): Promise<Listener> {
  const { server, port, hostname } = options;
  if (server === undefined) return listenOnPort(call, options, limits, addresses);
  if (port !== undefined || hostname !== undefined) {
    throw new TypeError(`${call}: give either a server, or a port and hostname, but not both`);
  }
  if (!isHttpServer(server)) {
    fail(call, 'server', 'an http.Server, such as app.listen returns', server);
  }
  return { server: server as Server, isOwn: false, release: () => Promise.resolve() };
}

/** An Express or Koa app has `on` too, but is never told of upgrades. */
function isHttpServer(server: unknown): boolean {
  const { closeAllConnections, updateSettings } = Object(server) as Record<string, unknown>;
  // `updateSettings` marks a `node:http2` server, which Vite uses for HTTPS.
  return typeof closeAllConnections === 'function' || typeof updateSettings === 'function';
}

/** Closes the sockets of an address that holds too many, even if they never send a request. */
function limitSockets(server: Server, limit: number, addresses: Addresses): void {
  const quota = new AddressQuota(limit);
  // A socket that `serveAsRequest` hands in again is announced twice.
  const counted = new WeakSet<Socket>();
  server.on('connection', (socket) => {
    const { remoteAddress } = socket;
    if (counted.has(socket) || addresses.isProxy(remoteAddress)) return;
    const network = addresses.networkOf(remoteAddress);
    if (quota.isSpent(network)) return void socket.destroy();
    counted.add(socket);
    quota.take(network);
    socket.once('close', () => quota.release(network));
  });
}

async function listenOnPort(
  call: string,
  options: EndpointOptions,
  limits: EndpointLimits,
  addresses: Addresses,
): Promise<Listener> {
  const { port, hostname = '127.0.0.1' } = options;
  if (port === undefined) throw new TypeError(`${call}: give a port to listen on, or a server`);
  if (!(Number.isInteger(port) && port >= 0 && port <= 65535)) {
    fail(call, 'port', 'a whole number from 0 to 65535', port);
  }
  requireString(call, 'hostname', hostname);

  const server = createServer(HTTP_TIMEOUTS_MS, (_, response) => {
    response
      .writeHead(426, { Upgrade: 'websocket', Connection: 'close' })
      .end('Only WebSockets are served here.');
  });
  server.maxConnections = limits.connections + SPARE_SOCKETS;
  limitSockets(server, limits.connectionsPerAddress + SPARE_SOCKETS_PER_ADDRESS, addresses);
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
