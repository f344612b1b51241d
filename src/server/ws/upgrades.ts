import type { IncomingMessage, Server } from 'node:http';
import type { Duplex } from 'node:stream';
import { Server as TlsServer } from 'node:tls';
import { describe } from '../../internal/validate';
import type { EndpointSettings } from './endpoint-settings';
import type { Listener } from './listen';
import { splitPath } from './request';

/** Marks our listeners with their paths, so that they know each other even across bundles. */
const PATH = Symbol.for('tickstream.path');

export type Upgrade = [request: IncomingMessage, socket: Duplex, head: Buffer];

/**
 * Gives `accept` each WebSocket upgrade of `<path>/<name>`, and on a server of our own those of all
 * other paths too.
 *
 * @returns A function that stops this.
 */
export function claimUpgrades(
  { server, isOwn }: Listener,
  { path, createError }: EndpointSettings,
  accept: (...upgrade: Upgrade) => void,
): () => void {
  const claims = (): unknown[] =>
    server.listeners('upgrade').map((listener) => Reflect.get(listener, PATH));
  if (claims().includes(path)) {
    throw createError(`${describe(path || '/')} is served already. Give another path`);
  }

  const listener = (...[request, socket, head]: Upgrade): void => {
    const { folder } = splitPath(request);
    const isWebSocket = request.headers.upgrade?.toLowerCase() === 'websocket';
    if (isWebSocket && (folder === path || isOwn)) return accept(request, socket, head);
    // Node leaves an upgrade to its listeners. If all are ours and none wants it, the first acts.
    const paths = claims();
    if (paths[0] !== path || paths.includes(undefined)) return;
    if (!isWebSocket) serveAsRequest(server, request, socket, head);
    else if (!paths.includes(folder)) decline(socket);
  };
  server.on('upgrade', Object.assign(listener, { [PATH]: path }));
  return () => void server.off('upgrade', listener);
}

/**
 * Gives the server back an ordinary request that only offers an upgrade, as `curl --http2` does.
 * Node has stopped parsing its socket, so the socket is handed in again with the request put back
 * in front, less the offer. The body, keep-alive and the server's timeouts then work as usual.
 */
function serveAsRequest(server: Server, ...[request, socket, head]: Upgrade): void {
  const { method, url, httpVersion, rawHeaders } = request;
  let text = `${method} ${url} HTTP/${httpVersion}\r\n`;
  for (let i = 0; i < rawHeaders.length; i += 2) {
    const name = rawHeaders[i]!;
    if (name.toLowerCase() !== 'upgrade') text += `${name}: ${rawHeaders[i + 1]}\r\n`;
  }
  socket.unshift(Buffer.concat([Buffer.from(`${text}\r\n`, 'latin1'), head]));
  server.emit(server instanceof TlsServer ? 'secureConnection' : 'connection', socket);
}

function decline(socket: Duplex): void {
  const destroy = (): void => void socket.destroy();
  socket.on('error', destroy);
  socket.end('HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n', destroy);
}
