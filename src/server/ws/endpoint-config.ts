import { readLimits } from '../../net/transport';

// The types in this file are published, so they name no type of Node's or of `ws`.

/** A server from `node:http` or `node:https`, or a secure one from `node:http2` with `allowHTTP1`. */
export interface HttpServer {
  on(event: 'upgrade', listener: () => void): unknown;
  off(event: 'upgrade', listener: () => void): unknown;
  listeners(event: 'upgrade'): unknown[];
}

/** A client that asks to connect. The client controls every field but `address`. */
export interface ConnectionRequest {
  /** The name of the room or meeting that the client asks for. */
  readonly name: string;
  /** The whole address, with its query: 'ws://example.com/rooms/lobby?key=123'. */
  readonly url: string;
  /** The HTTP headers, by their names in lower case. */
  readonly headers: Readonly<Record<string, string | undefined>>;
  /**
   * The client's IP address. Behind a proxy that is not in `proxies`, this is the proxy's address.
   */
  readonly address: string | undefined;
}

/** @inline */
export type Answer<T> = T | PromiseLike<T>;

/** Where connections come from, and who may make them. Give either `port` or `server`. */
export interface EndpointOptions {
  /** A port to listen on; 0 takes any free one. */
  port?: number;
  /** The address for `port`; '127.0.0.1' by default, which only this machine can reach. */
  hostname?: string;
  /** A server of yours to share. Its requests, and its upgrades on other paths, stay yours. */
  server?: HttpServer;
  /** The path before the name in an address; '/rooms' or '/peers' by default. */
  path?: string;
  /**
   * The addresses or ranges of your proxies, such as `['127.0.0.1', '10.0.0.0/8']`; none by
   * default. `X-Forwarded-For` counts only from these.
   */
  proxies?: readonly string[];
  /**
   * Whether a page from that origin may connect; by default, only one from the server's own host
   * name. A client that is not a page sends no origin, and skips this hook.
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
  /** The milliseconds that `origin` and `authenticate` may take together; 4,000 by default. */
  hookTimeout?: number;
  /**
   * The milliseconds between pings; 5,000 by default. A socket that stays silent from one ping to
   * the next is closed.
   */
  heartbeat?: number;
}

/**
 * The limits on a server's connections. In a limit by address, an IPv6 /64 is one address, and
 * loopback and private addresses are exempt.
 */
export interface EndpointLimits {
  /** The most WebSockets at once, including those that wait for a hook; 2,000 by default. */
  connections: number;
  /**
   * The most WebSockets from one address: by default 100, or half of `connections` if that is less.
   */
  connectionsPerAddress: number;
}

/** The names of the options that say where connections come from, and who may make them. */
export const ENDPOINT_OPTIONS = [
  'port',
  'hostname',
  'server',
  'path',
  'proxies',
  'origin',
  'authenticate',
  'hookTimeout',
  'heartbeat',
] as const;

export const DEFAULT_ENDPOINT_LIMITS: EndpointLimits = {
  connections: 2000,
  connectionsPerAddress: 100,
};

/**
 * Checks a server's limits, and fills in the defaults. A limit by address that is not given is at
 * most half of its total, so that lowering the total never lets one address take it all.
 */
export function readServerLimits<All extends Record<keyof All, number>>(
  call: string,
  given: Partial<All> | undefined,
  defaults: All,
): All {
  const limits = readLimits(call, given, defaults);
  for (const total of Object.keys(defaults) as (keyof All & string)[]) {
    const share = `${total}PerAddress` as keyof All;
    if (!(share in defaults) || given?.[share] != null) continue;
    limits[share] = Math.min(defaults[share], Math.ceil(limits[total] / 2)) as All[keyof All];
  }
  return limits;
}
