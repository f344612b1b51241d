import { requireKnownOptions } from '../../internal/validate';
import { type Monitored, ServerMetrics } from '../metrics';
import {
  DEFAULT_ENDPOINT_LIMITS,
  ENDPOINT_OPTIONS,
  type EndpointOptions,
  openEndpoint,
  readEndpointOptions,
  readServerLimits,
} from '../ws';
import { LobbyRegistry, type PeerServerLimits } from './lobby-registry';

export interface ServePeersOptions extends EndpointOptions {
  /**
   * `messageRate` applies to a guest. A host is allowed enough to answer three guests, and to send
   * each a snapshot.
   */
  limits?: Partial<PeerServerLimits>;
}

/** A running server at which peers meet. */
export interface PeerServer extends Monitored {
  /** With `port`, the address that a meeting's name is added to: 'ws://127.0.0.1:8080/peers'. */
  readonly url: string | undefined;
  /**
   * Tells the peers why, and ends every meeting. The promise resolves once their sockets have
   * closed.
   */
  close(reason?: string): Promise<void>;
}

const CALL = 'servePeers';

const DEFAULT_LIMITS: PeerServerLimits = {
  // A message must hold four seats' 64-byte inputs for a second at 240 Hz, or a session
  // description.
  messageBytes: 2 ** 16,
  messageRate: 1000,
  // Snapshots for three guests, as fast as they may ask, take about 13 MiB a second.
  byteRate: 2 ** 25,
  sendBuffer: 2 ** 20,
  ...DEFAULT_ENDPOINT_LIMITS,
  meetings: 1000,
  meetingsPerAddress: 25,
  spectators: 16,
};

/**
 * Introduces peers to each other, and relays for those who cannot connect directly. The server runs
 * no game. `<path>/<name>` is a meeting of up to four players, which lasts as long as its host, the
 * first to come. The path is '/peers' by default. The promise resolves once `meetPeers` can connect.
 *
 * @example
 * const peers = await servePeers({ port: 8080 }); // ws://127.0.0.1:8080/peers/<name>
 * process.once('SIGTERM', () => peers.close('back in a minute'));
 */
export async function servePeers(options: ServePeersOptions): Promise<PeerServer> {
  requireKnownOptions(CALL, options, [...ENDPOINT_OPTIONS, 'limits']);
  const limits = readServerLimits(CALL, options.limits, DEFAULT_LIMITS);
  const endpointSettings = readEndpointOptions(CALL, options, '/peers');
  const meetings = new LobbyRegistry(limits);
  const metrics = new ServerMetrics(CALL, () => meetings.size);
  const owner = {
    limits,
    metrics,
    accept: meetings.join.bind(meetings),
    close: meetings.close.bind(meetings),
  };
  const endpoint = await openEndpoint(endpointSettings, owner);

  return {
    url: endpoint.url,
    stats$: metrics.stats$,
    refusal$: metrics.refusal$,
    close: endpoint.close,
  };
}
