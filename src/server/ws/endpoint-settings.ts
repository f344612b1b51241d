import type { Server } from 'node:http';
import { fail, requirePositive, requireString } from '../../internal/validate';
import type { CreateError } from '../../net/transport';
import { Addresses } from './addresses';
import {
  type Authorize,
  type AuthorizeOptions,
  MAX_TIMER_MS,
  readAuthorizeOptions,
} from './authorize';
import type { EndpointOptions } from './endpoint-config';
import type { ListenSettings, ListenTarget } from './listen';

/** The checked `EndpointOptions`, with their defaults filled in. */
export interface EndpointSettings extends ListenSettings {
  /** The path as a client would send it, without a slash at its end. */
  readonly path: string;
  readonly heartbeatMs: number;
  readonly authorize: Authorize;
}

type ListenOptions = Omit<EndpointOptions, keyof AuthorizeOptions>;

/** Checks the options of a public function that opens an endpoint. */
export function readEndpointOptions(
  call: string,
  options: ListenOptions & AuthorizeOptions,
  defaultPath: string,
  { takesProfiles = false } = {},
): EndpointSettings {
  const { heartbeat = 5000, path = defaultPath } = options;
  requirePositive(call, 'heartbeat', heartbeat);
  const createError: CreateError = (text, details) => new Error(`${call}: ${text}`, details);
  return {
    heartbeatMs: Math.min(heartbeat, MAX_TIMER_MS),
    path: readPath(call, path),
    authorize: readAuthorizeOptions(call, options, takesProfiles),
    addresses: new Addresses(call, options.proxies),
    target: readListenTarget(call, options),
    createError,
  };
}

function readPath(call: string, path: string): string {
  if (typeof path !== 'string' || !/^\/[^?#]*$/.test(path)) {
    fail(call, 'path', 'a path such as "/rooms"', path);
  }
  return new URL(`ws://host${path}`).pathname.replace(/\/$/, '');
}

function readListenTarget(call: string, options: ListenOptions): ListenTarget {
  const { server, port, hostname = '127.0.0.1' } = options;
  if (server !== undefined) {
    if (port !== undefined || options.hostname !== undefined) {
      throw new TypeError(`${call}: give either a server, or a port and hostname, but not both`);
    }
    if (isHttpServer(server)) return { server };
    return fail(call, 'server', 'an http.Server, such as app.listen returns', server);
  }
  if (port === undefined) throw new TypeError(`${call}: give a port to listen on, or a server`);
  if (!(Number.isInteger(port) && port >= 0 && port <= 65535)) {
    fail(call, 'port', 'a whole number from 0 to 65535', port);
  }
  requireString(call, 'hostname', hostname);
  return { port, hostname };
}

/** An Express or Koa app has `on` too, but is never told of upgrades. */
function isHttpServer(server: unknown): server is Server {
  const { closeAllConnections, updateSettings } = Object(server) as Record<string, unknown>;
  // `updateSettings` marks a `node:http2` server, which Vite uses for HTTPS.
  return typeof closeAllConnections === 'function' || typeof updateSettings === 'function';
}
