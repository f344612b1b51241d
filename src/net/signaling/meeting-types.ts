import type { Observable } from 'rxjs';
import type { Peers } from '../rollback';
import type { WebSocketOptions } from '../transport';

/** What carries a connection: a data channel, or the server's WebSockets. */
export type Via = 'direct' | 'relay';

/** A STUN or TURN server, as WebRTC takes it. */
export interface IceServer {
  urls: string | string[];
  username?: string;
  credential?: string;
}

export interface MeetPeersOptions extends WebSocketOptions {
  /** None by default, so only peers on one network reach each other directly. */
  iceServers?: readonly IceServer[];
  /** When the server carries the match; by default as a 'fallback' for the data channel. */
  relay?: 'fallback' | 'always' | 'never';
  /** How many milliseconds meeting, and then each connection, may take; 10,000 by default. */
  timeout?: number;
  /** The class to connect directly with; the global one by default. Node has none. */
  RTCPeerConnection?: new (configuration: { iceServers: IceServer[] }) => object;
}

/** The peers that `rollback` takes. Disposing of their match closes all that they have open. */
export type Meeting = Peers & {
  /** What carries each connection, as it opens. A late subscriber is given the latest. */
  readonly via$: Observable<Via>;
  /** Leaves the meeting and closes its connections. A host that starts no match must call it. */
  close(): void;
};
