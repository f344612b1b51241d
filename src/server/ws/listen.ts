import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import type { CreateError } from '../../net/transport';
import { AddressQuota } from './address-quota';
import type { Addresses } from './addresses';
import type { EndpointLimits } from './endpoint-config';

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

/** The user's server to share, or the port for a server of our own. */
export type ListenTarget =
  | { readonly server: Server }
  | { readonly port: number; readonly hostname: string };

export interface ListenSettings {
  readonly target: ListenTarget;
  readonly addresses: Addresses;
  readonly createError: CreateError;
}

export async function listen(
  { target, addresses, createError }: ListenSettings,
  limits: EndpointLimits,
): Promise<Listener> {
  if ('server' in target) return { ...target, isOwn: false, release: () => Promise.resolve() };

  const { port, hostname } = target;
  const server = createServer(HTTP_TIMEOUTS_MS, (_, response) => {
    response
      .writeHead(426, { Upgrade: 'websocket', Connection: 'close' })
      .end('Only WebSockets are served here.');
  });
  server.maxConnections = limits.connections + SPARE_SOCKETS;
  limitSockets(server, limits.connectionsPerAddress + SPARE_SOCKETS_PER_ADDRESS, addresses);
  await once(server.listen(port, hostname), 'listening').catch((cause: Error) => {
    throw createError(`cannot listen on port ${port} (${cause.message})`, { cause });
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
