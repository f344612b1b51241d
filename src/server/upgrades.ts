import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { describe } from '../internal/check';
import type { Listener } from './listen';
import { splitPath } from './request';

/** Marks our listeners with their paths, so that they know each other even across bundles. */
const PATH = Symbol.for('tickstream.path');

export type Upgrade = [request: IncomingMessage, socket: Duplex, head: Buffer];

/**
 * Gives `accept` each upgrade of `<path>/<name>`, and on a server of our own all others too.
 *
 * @returns A function that stops this.
 */
export function claimUpgrades(
  call: string,
  { server, isOwn }: Listener,
  path: string,
  accept: (...upgrade: Upgrade) => void,
): () => void {
  const claims = (): unknown[] =>
    server.listeners('upgrade').map((listener) => Reflect.get(listener, PATH));
  if (claims().includes(path)) {
    throw new Error(`${call}: ${describe(path || '/')} is served already. Give another path`);
  }

  const listener = (...[request, socket, head]: Upgrade): void => {
    const { folder } = splitPath(request);
    if (folder === path || isOwn) return accept(request, socket, head);
    // Node leaves an upgrade to its listeners. If all are ours and none wants it, the first says so.
    const paths = claims();
    if (paths[0] === path && !paths.includes(undefined) && !paths.includes(folder)) decline(socket);
  };
  server.on('upgrade', Object.assign(listener, { [PATH]: path }));
  return () => void server.off('upgrade', listener);
}

function decline(socket: Duplex): void {
  const destroy = (): void => void socket.destroy();
  socket.on('error', destroy);
  socket.end('HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n', destroy);
}
