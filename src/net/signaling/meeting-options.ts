import {
  fail,
  requireFunction,
  requireKnownOptions,
  requireOneOf,
  requirePositive,
} from '../../internal/validate';
import { type Connector, dialWebSocket, readAddress } from '../transport';
import type { IceServer, MeetPeersOptions } from './meeting-types';
import { MEET } from './signaling-protocol';

export interface MeetSettings {
  readonly server: Connector;
  /** The meeting's URL, under which a guest's page stores its seat's token. */
  readonly address?: string;
  readonly timeout: number;
  readonly mayRelay: boolean;
  /** Missing where no data channel is to be tried. */
  readonly createConnection: (() => RTCPeerConnection) | undefined;
}

const NAMES = ['iceServers', 'relay', 'timeout', 'WebSocket', 'RTCPeerConnection'] as const;
/** The longest delay that a timer takes. */
const MAX_TIMEOUT = 2 ** 31 - 1;

/** Checks the options, and fills in the defaults. */
export function readMeetOptions(url: string | URL, options: MeetPeersOptions): MeetSettings {
  requireKnownOptions(MEET, options, NAMES);
  const { iceServers = [], relay = 'fallback', timeout = 10_000, WebSocket } = options;
  const { RTCPeerConnection: Connection = globalThis.RTCPeerConnection } = options;
  const server = dialWebSocket(MEET, url, { WebSocket });
  if (!Array.isArray(iceServers)) fail(MEET, 'iceServers', 'an array', iceServers);
  requireOneOf(MEET, 'relay', relay, ['fallback', 'always', 'never']);
  requirePositive(MEET, 'timeout', timeout);
  if (Connection !== undefined) requireFunction(MEET, 'RTCPeerConnection', Connection);
  else if (relay === 'never') {
    throw new Error(`${MEET}: relay is "never", but there is no RTCPeerConnection here. Pass one`);
  }

  const isDirect = Connection !== undefined && relay !== 'always';
  return {
    server,
    address: readAddress(MEET, url),
    timeout: Math.min(timeout, MAX_TIMEOUT),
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
    // Later, the fallback would hide a mistake. A connection that offers nothing contacts nobody.
    if (iceServers.length) create().close();
  } catch (cause) {
    throw new TypeError(`${MEET}: WebRTC refuses these iceServers (${String(cause)})`, { cause });
  }
  return create;
}
