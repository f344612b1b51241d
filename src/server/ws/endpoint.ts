import { once } from 'node:events';
import type { Socket } from 'node:net';
import { defer, noop, ReplaySubject, takeUntil } from 'rxjs';
import { type Server, type ServerOptions, WebSocketServer } from 'ws';
import { fail, requirePositive, requireString } from '../../internal/validate';
import { refuse } from '../../net/session';
import {
  type ConnectionLimits,
  NetError,
  retryableLimitError,
  sendOverWebSocket,
  type Transport,
} from '../../net/transport';
import type { ServerMetrics, ConnectionInfo } from '../metrics';
import { AddressQuota } from './address-quota';
import { Addresses } from './addresses';
import { createAuthorize, MAX_TIMER_MS, toRefusal } from './authorize';
import { ClientSocket, maxFragments } from './client-socket';
import type { EndpointLimits, EndpointOptions } from './endpoint-config';
import { listen } from './listen';
import { readRequest } from './request';
import { claimUpgrades, type Upgrade } from './upgrades';

/** How long a client has to answer the closing of its socket. */
const CLOSE_TIMEOUT_MS = 1000;

/** Accepts WebSockets at `<path>/<name>`. The endpoint's owner handles their messages. */
export interface Endpoint {
  readonly url: string | undefined;
  /** Takes no more connections, closes the owner, and resolves once every socket has closed. */
  readonly close: (reason?: string) => Promise<void>;
}

/** The user and network behind a connection. */
export interface ClientIdentity {
  /** The user's id, as `authenticate` returned it. */
  readonly user?: string | undefined;
  /**
   * The key for the limits by address, from `Addresses.networkOf`. Undefined for an exempt client.
   */
  readonly network?: string | undefined;
}

/** The server that takes an endpoint's admitted connections. */
export interface EndpointOwner {
  readonly limits: ConnectionLimits & EndpointLimits;
  readonly metrics: ServerMetrics;
  accept(name: string, transport: Transport, client: ClientIdentity): void;
  /** Sends the reason to every client, and closes their connections. */
  close(reason: string): void;
}

export async function openEndpoint(
  call: string,
  options: EndpointOptions & { path: string },
  owner: EndpointOwner,
): Promise<Endpoint> {
  const { limits, metrics } = owner;
  const { heartbeat = 5000 } = options;
  requirePositive(call, 'heartbeat', heartbeat);
  const path = readPath(call, options.path);
  const authorize = createAuthorize(call, options);
  const addresses = new Addresses(call, options.proxies);
  const listener = await listen(call, options, limits, addresses);
  const sockets = createSockets(limits);
  /** For each request that waits for a hook, the function that refuses it. */
  const waiting = new Set<(thrown: unknown) => void>();
  /** Emits when the endpoint closes, which stops the hooks' timers. */
  const closing = new ReplaySubject<void>(1);
  const quota = new AddressQuota(limits.connectionsPerAddress);
  let connections = 0;

  /**
   * Completes the upgrade. Even a refused client is upgraded, since a page cannot see why an
   * upgrade failed.
   */
  function upgrade(
    [request, raw, head]: Upgrade,
    connection: ConnectionInfo,
    onOpen: OnOpen,
  ): void {
    sockets.handleUpgrade(request, raw, head, (socket) => {
      const transport = sendOverWebSocket(call, socket);
      metrics.watch(transport, connection);
      socket.guard(limits, transport);
      socket.keepAlive(raw as Socket, Math.min(heartbeat, MAX_TIMER_MS));
      onOpen(transport);
    });
  }

  /** Counts a socket until it closes, or throws if there is no space for it. */
  function count(raw: Upgrade[1], network: string | undefined): void {
    if (quota.isSpent(network)) {
      const what = 'this address has too many connections';
      throw retryableLimitError(what, 'connectionsPerAddress', quota.limit);
    }
    if (connections >= limits.connections) {
      throw retryableLimitError(
        'the server has too many connections',
        'connections',
        limits.connections,
      );
    }
    connections++;
    quota.take(network);
    raw.once('close', () => {
      connections--;
      quota.release(network);
    });
  }

  // Nothing is read from a socket while the hooks run, so an unauthorized client costs no memory.
  function receive(...parts: Upgrade): void {
    const [incoming, raw] = parts;
    const address = addresses.clientOf(
      incoming.socket.remoteAddress,
      incoming.headers['x-forwarded-for'],
    );
    const network = addresses.networkOf(address);
    let name: string | undefined;

    // A request stops waiting before it is answered, since the answer may lead to `close`.
    function admit(user: string | undefined): void {
      if (!waiting.delete(reject)) return;
      upgrade(parts, { name, address, user }, (transport) =>
        owner.accept(name!, transport, { user, network }),
      );
    }
    function reject(thrown: unknown): void {
      if (!waiting.delete(reject)) return;
      const error = toRefusal(thrown);
      upgrade(parts, { name, address, cause: error.cause }, (transport) =>
        refuse(transport, error),
      );
    }

    raw.on('error', noop);
    waiting.add(reject);
    defer(() => {
      const request = readRequest(path, incoming, address);
      name = request.name;
      count(raw, network);
      return authorize(request);
    })
      .pipe(takeUntil(closing))
      .subscribe({ next: admit, error: reject });
  }

  const unclaim = claimUpgrades(call, listener, path, receive);

  let closed: Promise<void> | undefined;

  return {
    url: listener.origin && listener.origin + path,
    close(reason = 'the server has closed') {
      requireString('close', 'reason', reason);
      if (closed) return closed;
      // `closed` is set before anyone is notified, since a subscriber may call `close` again.
      closed = Promise.all([once(sockets, 'close'), listener.release()]).then(noop);
      unclaim();
      closing.next();
      for (const reject of waiting) reject(new NetError('closed', reason));
      sockets.close();
      owner.close(reason);
      metrics.close();
      return closed;
    },
  };
}

type OnOpen = (transport: Transport) => void;

function createSockets({ messageBytes }: ConnectionLimits): Server<typeof ClientSocket> {
  // The types of `ws` lack `closeTimeout`.
  const settings = {
    noServer: true,
    WebSocket: ClientSocket,
    closeTimeout: CLOSE_TIMEOUT_MS,
    autoPong: false,
    maxFragments: maxFragments(messageBytes),
    // `ws` reads `maxPayload` as a 32-bit integer.
    maxPayload: Math.min(messageBytes, 2 ** 31 - 1),
  } as ServerOptions<typeof ClientSocket>;
  return new WebSocketServer(settings);
}

/** The path as a client would send it, without a slash at its end. */
function readPath(call: string, path: string): string {
  if (typeof path !== 'string' || !/^\/[^?#]*$/.test(path)) {
    fail(call, 'path', 'a path such as "/rooms"', path);
  }
  return new URL(`ws://host${path}`).pathname.replace(/\/$/, '');
}
