// These are published, so they name no type of Node's or of `ws`.
import type { Observable } from 'rxjs';
import type { Loop } from '../../loop/core';
import type { Room, RoomSettings } from '../../net/room';
import type { ConnectionLimits, MatchLimits } from '../../net/transport';
import type { GameEvent } from '../../sim/definition';
import type { Monitored } from '../metrics';

/** A server from `node:http` or `node:https`, or a secure one from `node:http2` with `allowHTTP1`. */
export interface HttpServer {
  on(event: 'upgrade', listener: () => void): unknown;
  off(event: 'upgrade', listener: () => void): unknown;
  listeners(event: 'upgrade'): unknown[];
}

/** A client that asks to connect. Its sender chose all of it but `address`. */
export interface ConnectionRequest {
  /** The room or meeting that it asks for. */
  readonly name: string;
  /** The whole address, with its query: 'ws://example.com/rooms/lobby?key=123'. */
  readonly url: string;
  /** By their names in lower case. */
  readonly headers: Readonly<Record<string, string | undefined>>;
  /** Its IP address. Behind a proxy that is not in `proxies`, it is the proxy's. */
  readonly address: string | undefined;
}

/** @inline */
type Answer<T> = T | PromiseLike<T>;

/** Where connections come from, and who may make them. Give either `port` or `server`. */
export interface EndpointOptions {
  /** A port to listen on; 0 takes any free one. */
  port?: number;
  /** The address for `port`; '127.0.0.1' by default, which only this machine can reach. */
  hostname?: string;
  /** A server of yours to share. Its requests, and its upgrades on other paths, stay yours. */
  server?: HttpServer;
  /** What comes before the name in an address; '/rooms' or '/peers' by default. */
  path?: string;
  /**
   * The addresses or ranges of your proxies, such as `['127.0.0.1', '10.0.0.0/8']`; none by default.
   * `X-Forwarded-For` counts only from these.
   */
  proxies?: readonly string[];
  /**
   * Whether a page from that origin may connect; by default, only one from the server's own host
   * name. A client that is no page has no origin, and this is not asked about it.
   */
  origin?: (origin: string, request: ConnectionRequest) => Answer<boolean>;
  /**
   * Lets a client in by returning its user's id, or `true`. Anything falsy denies it, even 0.
   * A thrown `NetError` is shown to the client; after any other throw, a match tries again. By
   * default everyone is let in.
   */
  authenticate?: (
    request: ConnectionRequest,
  ) => Answer<string | number | bigint | boolean | null | undefined>;
  /** How many milliseconds the two hooks may take together; 4,000 by default. */
  hookTimeout?: number;
  /** The milliseconds between pings; 5,000 by default. A socket silent from one to the next ends. */
  heartbeat?: number;
}

/**
 * How many may connect. In a limit by address, an IPv6 /64 is one address, and loopback and private
 * addresses are exempt.
 */
export interface EndpointLimits {
  /** The most WebSockets at once, with those that wait for a hook. */
  connections: number;
  /** The most of those from one address: by default 100, or half of `connections` if that is less. */
  connectionsPerAddress: number;
}

export interface RoomServerLimits extends MatchLimits, EndpointLimits {
  /** The most rooms at once. One more ends the oldest that has no connection and no kept seat. */
  rooms: number;
  /** The most of those that one address opened: by default 25, or half of `rooms` if that is less. */
  roomsPerAddress: number;
}

export interface PeerServerLimits extends ConnectionLimits, EndpointLimits {
  /** The most bytes that a socket may send in a second. Five seconds' worth may come at once. */
  byteRate: number;
  /** The most meetings at once. */
  meetings: number;
  /** The most of those that one address opened: by default 25, or half of `meetings` if less. */
  meetingsPerAddress: number;
}

export interface ServePeersOptions extends EndpointOptions {
  /** `messageRate` is a guest's. A host may answer three guests, and send each a snapshot. */
  limits?: Partial<PeerServerLimits>;
}

export interface ServeRoomsOptions extends EndpointOptions, RoomSettings {
  /** A loop for all rooms, yours to start and end. By default, one that runs while there are any. */
  loop?: Loop;
  /** How long an empty room is kept, in milliseconds; 1,000 by default. */
  linger?: number;
  limits?: Partial<RoomServerLimits>;
}

/** A room, and the name that players ask for it by. */
export interface NamedRoom<State, Event extends GameEvent = GameEvent, Data = unknown> {
  readonly name: string;
  readonly room: Room<State, Event, Data>;
}

/** The name of a room that has ended with an error, and that error. */
export interface RoomFailure {
  readonly name: string;
  /** What the game threw. */
  readonly error: unknown;
}

/** A running server of rooms. */
export interface RoomServer<
  State,
  Event extends GameEvent = GameEvent,
  Data = unknown,
> extends Monitored {
  /** With `port`, the address that a room's name is added to: 'ws://127.0.0.1:8080/rooms'. */
  readonly url: string | undefined;
  /** Each room as it opens, before its first tick. */
  readonly room$: Observable<NamedRoom<State, Event, Data>>;
  /** Each room that has ended with an error. While nothing listens, they go to `console.error`. */
  readonly failure$: Observable<RoomFailure>;
  /** Tells the clients why, and ends every room. It resolves once their sockets have closed. */
  close(reason?: string): Promise<void>;
}

/** A running server at which peers meet. */
export interface PeerServer extends Monitored {
  /** With `port`, the address that a meeting's name is added to: 'ws://127.0.0.1:8080/peers'. */
  readonly url: string | undefined;
  /** Tells the peers why, and ends every meeting. It resolves once their sockets have closed. */
  close(reason?: string): Promise<void>;
}
