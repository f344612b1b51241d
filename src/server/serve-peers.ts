import { requireObject, requireString } from '../internal/check';
import { openEndpoint } from './endpoint';
import { Meetings } from './meetings';
import type { EndpointOptions } from './types';

const CALL = 'servePeers';

export interface PeerServer {
  /** With `port`, the address that a meeting's name is added to: 'ws://127.0.0.1:8080/peers'. */
  readonly url: string | undefined;
  /** Tells the peers why, and ends every meeting. It resolves once their sockets have closed. */
  close(reason?: string): Promise<void>;
}

/**
 * Introduces peers to each other, and relays for those who cannot connect directly. It runs no
 * game. `<path>/<name>` is a meeting of up to four, which lasts as long as its host, the first to
 * come. The path is '/peers' by default. It resolves once `meetPeers` can connect.
 *
 * @example
 * const peers = await servePeers({ port: 8080 }); // ws://127.0.0.1:8080/peers/<name>
 * process.once('SIGTERM', () => peers.close('back in a minute'));
 */
export async function servePeers(options: EndpointOptions): Promise<PeerServer> {
  requireObject(CALL, 'options', options);
  const { path = '/peers' } = options;
  const meetings = new Meetings();
  const endpoint = await openEndpoint(CALL, { ...options, path }, (name, transport) =>
    meetings.join(name, transport),
  );
  let closed: Promise<void> | undefined;

  return {
    url: endpoint.url,
    close(reason = 'the server has closed') {
      requireString('close', 'reason', reason);
      if (closed) return closed;
      closed = endpoint.close();
      meetings.close(reason);
      return closed;
    },
  };
}
