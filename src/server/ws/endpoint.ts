import { once } from 'node:events';
import type { Socket } from 'node:net';
import { defer, map, mergeMap, noop, of } from 'rxjs';
import { type Server, type ServerOptions, WebSocketServer } from 'ws';
import { Lifetime } from '../../internal/emitter';
import { requireString } from '../../internal/validate';
import { refuse } from '../../net/session';
import {
  type BaseTransport,
  type ConnectionLimits,
  markRetryable,
  NetError,
  retryableLimitError,
  sendOverWebSocket,
} from '../../net/transport';
import type { ConnectionInfo, ServerMetrics } from '../metrics';
import { AddressQuota } from './address-quota';
import { type Admission, toRefusal } from './authorize';
import { ClientSocket, maxFragments } from './client-socket';
import type { ConnectionRequest, EndpointLimits } from './endpoint-config';
import type { EndpointSettings } from './endpoint-settings';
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
export interface ClientIdentity extends Admission {
  /**
   * The key for the limits by address, from `Addresses.networkOf`. Undefined for an exempt client.
   */
  readonly network?: string | undefined;
}

/** The server that takes an endpoint's admitted connections. */
export interface EndpointOwner<Prepared> {
  readonly limits: ConnectionLimits & EndpointLimits;
  readonly metrics: ServerMetrics;
  /** Whether clients should keep trying when the endpoint closes, since another will follow it. */
  readonly isRestartable?: boolean;
  /** Gets ready for an admitted client, before anything is read from it. A rejection refuses it. */
  prepare?(request: ConnectionRequest, client: ClientIdentity): Promise<Prepared>;
  accept(name: string, transport: BaseTransport, client: ClientIdentity, prepared?: Prepared): void;
  /** Sends the reason to every client, and closes their connections. */
  close(reason: string): void | Promise<void>;
}

export async function openEndpoint<Prepared>(
  settings: EndpointSettings,
  owner: EndpointOwner<Prepared>,
): Promise<Endpoint> {
  const { path, heartbeatMs, authorize, addresses, createError } = settings;
  const { limits, metrics } = owner;
  const listener = await listen(settings, limits);
  const sockets = createSockets(limits);
  /** For each request that waits for a hook, the function that refuses it. */
  const waiting = new Set<(thrown: unknown) => void>();
  /** Ends when the endpoint closes, which stops the hooks' timers. */
  const lifetime = new Lifetime();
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
      const transport = sendOverWebSocket(socket, createError);
      metrics.watch(transport, connection);
      socket.guard(limits, transport);
      socket.keepAlive(raw as Socket, heartbeatMs);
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
    let client: ClientIdentity = { network };

    // A request stops waiting before it is answered, since the answer may lead to `close`.
    function admit(prepared: Prepared | undefined): void {
      if (!waiting.delete(reject)) return;
      upgrade(parts, { name, address, user: client.user }, (transport) =>
        owner.accept(name!, transport, client, prepared),
      );
    }
    function reject(thrown: unknown): void {
      if (!waiting.delete(reject)) return;
      const error = toRefusal(thrown);
      upgrade(parts, { name, address, user: client.user, cause: error.cause }, (transport) =>
        refuse(transport, error),
      );
    }

    raw.on('error', noop);
    waiting.add(reject);
    const prepared$ = defer(() => {
      const request = readRequest(path, incoming, address);
      name = request.name;
      count(raw, network);
      return authorize(request).pipe(
        map((admission) => (client = { ...admission, network })),
        mergeMap(() => owner.prepare?.(request, client) ?? of(undefined)),
      );
    });
    lifetime
      .stream<Prepared | undefined>((subscriber) => prepared$.subscribe(subscriber))
      .subscribe({ next: admit, error: reject });
  }

  const unclaim = claimUpgrades(listener, settings, receive);

  let closed: Promise<void> | undefined;

  return {
    url: listener.origin && listener.origin + path,
    close(reason = 'the server has closed') {
      requireString('close', 'reason', reason);
      if (closed) return closed;
      // `closed` is set before anyone is notified, since a subscriber may call `close` again.
      closed = Promise.all([once(sockets, 'close'), listener.release()]).then(() => ownerClosed);
      unclaim();
      lifetime.end();
      const error = new NetError('closed', reason);
      for (const reject of waiting) reject(owner.isRestartable ? markRetryable(error) : error);
      sockets.close();
      const ownerClosed = owner.close(reason);
      metrics.close();
      return closed;
    },
  };
}

type OnOpen = (transport: BaseTransport) => void;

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
