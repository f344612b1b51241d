import type { Observable } from 'rxjs';
import {
  fail,
  requireFunction,
  requireKnownOptions,
  requireOneOf,
  requirePositive,
} from '../../internal/validate';
import type { Peers } from '../rollback';
import { type Connector, dialWebSocket, readAddress, type WebSocketOptions } from '../transport';
import { MEET, type Via } from './signaling-protocol';

/** A STUN or TURN server, as WebRTC takes it. */
export interface IceServer {
  urls: string | string[];
  username?: string;
  credential?: string;
}

export interface MeetPeersOptions extends WebSocketOptions {
  /**
   * The STUN and TURN servers. There are none by default, so only peers on one network reach each
   * other directly.
   */
  iceServers?: readonly IceServer[];
  /** When the server relays the match. The default, 'fallback', relays if no data channel opens. */
  relay?: 'fallback' | 'always' | 'never';
  /** The milliseconds allowed for joining, and then for each connection; 10,000 by default. */
  timeout?: number;
  /**
   * Whether this peer comes to watch; false by default. A spectator takes no player's place, and
   * never hosts: it waits for a host until `timeout`.
   */
  spectate?: boolean;
  /** The WebRTC class for direct connections; the global one by default. Node has none. */
  RTCPeerConnection?: new (configuration: { iceServers: IceServer[] }) => object;
}

/** The peers that `rollback` takes. Disposing of their match closes all that they have open. */
export type Meeting = Peers & {
  /** The route of each connection, as it opens. A late subscriber receives the latest route. */
  readonly via$: Observable<Via>;
  /** Leaves the meeting and closes its connections. A host that starts no match must call this. */
  close(): void;
};

export interface MeetSettings {
  readonly server: Connector;
  /** The meeting's URL, under which a guest's page stores its seat's token. */
  readonly address?: string;
  readonly timeout: number;
  readonly spectate?: boolean;
  readonly mayRelay: boolean;
  /** Creates a WebRTC connection. Undefined if no data channel is to be tried. */
  readonly createConnection: (() => RTCPeerConnection) | undefined;
}

const OPTION_NAMES = [
  'iceServers',
  'relay',
  'timeout',
  'spectate',
  'WebSocket',
  'RTCPeerConnection',
] as const;
/** The longest delay that a timer takes. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Checks the options, and fills in the defaults. */
export function readMeetOptions(url: string | URL, options: MeetPeersOptions): MeetSettings {
  requireKnownOptions(MEET, options, OPTION_NAMES);
  const {
    iceServers = [],
    relay = 'fallback',
    timeout = 10_000,
    spectate = false,
    WebSocket,
  } = options;
  const { RTCPeerConnection: Connection = globalThis.RTCPeerConnection } = options;
  const server = dialWebSocket(MEET, url, { WebSocket });
  if (!Array.isArray(iceServers)) fail(MEET, 'iceServers', 'an array', iceServers);
  requireOneOf(MEET, 'relay', relay, ['fallback', 'always', 'never']);
  requirePositive(MEET, 'timeout', timeout);
  requireOneOf(MEET, 'spectate', spectate, [true, false]);
  if (Connection !== undefined) requireFunction(MEET, 'RTCPeerConnection', Connection);
  else if (relay === 'never') {
    throw new Error(`${MEET}: relay is "never", but there is no RTCPeerConnection here. Pass one`);
  }

  const isDirect = Connection !== undefined && relay !== 'always';
  return {
    server,
    address: readAddress(MEET, url),
    timeout: Math.min(timeout, MAX_TIMER_MS),
    spectate,
    mayRelay: relay !== 'never',
    createConnection: isDirect ? readIceServers(Connection, [...iceServers]) : undefined,
  };
}

function readIceServers(
  Connection: NonNullable<MeetPeersOptions['RTCPeerConnection']>,
  iceServers: IceServer[],
): () => RTCPeerConnection {
  const create = (): RTCPeerConnection => new Connection({ iceServers }) as RTCPeerConnection;
  try {
    // Check the servers here, since later the relay would hide a mistake. A connection that makes
    // no offer contacts nobody.
    if (iceServers.length) create().close();
  } catch (cause) {
    throw new TypeError(`${MEET}: WebRTC refuses these iceServers (${String(cause)})`, { cause });
  }
  return create;
}
