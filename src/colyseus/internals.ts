// The few private members of Colyseus 0.18 that the adapter relies on. Each has a test on a real server.
import type { ForwardedFor } from '../server/addresses';
import type { ClientLike, ColyseusRoomLike } from './colyseus-like';

interface RoomInternals {
  /** The held places, by reconnection token. */
  readonly _reconnections: Record<string, unknown>;
  _onJoin(client: ClientLike, context?: { headers?: Headers }, ...rest: unknown[]): unknown;
}

/** Lets a place be held for a client that dropped before it acknowledged its join. */
export function treatAsJoined(client: ClientLike): void {
  Reflect.deleteProperty(client, '_enqueuedMessages');
}

/**
 * Makes a second reconnection token lead to a held place.
 *
 * @returns A function that undoes this.
 */
export function aliasToken(room: ColyseusRoomLike, token: string, alias: string): () => void {
  const { _reconnections: held } = room as unknown as RoomInternals;
  const place = (held[alias] = held[token]);
  return () => {
    if (held[alias] === place) delete held[alias];
  };
}

/**
 * Shows `observe` where each connection comes from. Colyseus's own `context.ip` believes any
 * client's forwarding header, and so cannot be the basis of a limit.
 */
export function observeJoins(
  room: ColyseusRoomLike,
  observe: (
    client: ClientLike,
    remoteAddress: string | undefined,
    forwardedFor: ForwardedFor,
  ) => void,
): void {
  const internals = room as unknown as RoomInternals;
  const join = internals._onJoin.bind(room);
  internals._onJoin = (client, context, ...rest) => {
    const { _socket: socket } = client.ref as { _socket?: { remoteAddress?: string } };
    observe(client, socket?.remoteAddress, context?.headers?.get('x-forwarded-for'));
    return join(client, context, ...rest);
  };
}
