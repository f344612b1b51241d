import { once } from 'node:events';
import type { Socket } from 'node:net';
import { defer, noop, ReplaySubject, takeUntil } from 'rxjs';
import { type Server, type ServerOptions, WebSocketServer } from 'ws';
import { fail, requirePositive, requireString } from '../internal/check';
import { type ConnectionLimits, NetError, type Transport } from '../net';
import { refuse } from '../net/handshake';
import { pastLimit } from '../net/limits';
import { sendOverWebSocket } from '../net/web-socket';
import { ClientSocket, maxFragments } from './client-socket';
import { createGate, MAX_DELAY, toRefusal } from './gate';
import { listen } from './listen';
import type { Meter, Visitor } from './meter';
import { readRequest } from './request';
import type { EndpointOptions } from './types';
import { claimUpgrades, type Upgrade } from './upgrades';

/** How long a client has to answer the closing of its socket, in milliseconds. */
const CLOSE_TIMEOUT = 1000;

/** WebSockets at `<path>/<name>`. What is said over them is not its business. */
export interface Endpoint {
  readonly url: string | undefined;
  /** Takes no more connections, closes the owner, and resolves once every socket has closed. */
  readonly close: (reason?: string) => Promise<void>;
}

/** Whoever takes the connections that are let in. */
export interface Owner {
  readonly limits: ConnectionLimits & { readonly connections: number };
  readonly meter: Meter;
  accept(name: string, transport: Transport, user: string | undefined): void;
  /** Tells its clients why, and closes their connections. */
  close(reason: string): void;
}

export async function openEndpoint(
  call: string,
  options: EndpointOptions & { path: string },
  owner: Owner,
): Promise<Endpoint> {
  const { limits, meter } = owner;
  const { heartbeat = 5000 } = options;
  requirePositive(call, 'heartbeat', heartbeat);
  const path = readPath(call, options.path);
  const gate = createGate(call, options);
  const listener = await listen(call, options, limits.connections);
  const sockets = createSockets(limits);
  /** Fails when the endpoint closes, and with it each request that waits for a hook. */
  const closing = new ReplaySubject<never>();
  let connections = 0;

  /** A page is not shown why an upgrade failed, so even a refusal comes after it. */
  function upgrade([request, raw, head]: Upgrade, visitor: Visitor, use: Use): void {
    sockets.handleUpgrade(request, raw, head, (socket) => {
      const transport = sendOverWebSocket(call, socket);
      meter.watch(transport, visitor);
      socket.guard(limits, transport);
      socket.keepAlive(raw as Socket, Math.min(heartbeat, MAX_DELAY));
      use(transport);
    });
  }

  // Nothing is read from a socket while the hooks run, so a stranger costs no memory.
  function receive(...parts: Upgrade): void {
    const [incoming, raw] = parts;
    const address = incoming.socket.remoteAddress;
    let name: string | undefined;
    raw.on('error', noop);
    defer(() => {
      const request = readRequest(path, incoming);
      name = request.name;
      if (connections >= limits.connections) {
        throw pastLimit('the server has too many connections', 'connections', limits.connections);
      }
      connections++;
      raw.once('close', () => connections--);
      return gate(request);
    })
      .pipe(takeUntil(closing))
      .subscribe({
        next: (user) =>
          upgrade(parts, { name, address, user }, (t) => owner.accept(name!, t, user)),
        error(thrown: unknown) {
          const error = toRefusal(thrown);
          const { cause } = error;
          upgrade(parts, { name, address, cause }, (transport) => refuse(transport, error));
        },
      });
  }

  const unclaim = claimUpgrades(call, listener, path, receive);

  let closed: Promise<void> | undefined;

  return {
    url: listener.origin && listener.origin + path,
    close(reason = 'the server has closed') {
      requireString('close', 'reason', reason);
      if (closed) return closed;
      unclaim();
      closing.error(new NetError('closed', reason));
      const drained = once(sockets, 'close');
      sockets.close();
      closed = Promise.all([drained, listener.release()]).then(noop);
      owner.close(reason);
      meter.close();
      return closed;
    },
  };
}

type Use = (transport: Transport) => void;

function createSockets({ messageBytes }: ConnectionLimits): Server<typeof ClientSocket> {
  // The types of `ws` lack `closeTimeout`.
  const settings = {
    noServer: true,
    WebSocket: ClientSocket,
    closeTimeout: CLOSE_TIMEOUT,
    autoPong: false,
    maxFragments: maxFragments(messageBytes),
    // It is read as a 32-bit integer.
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
