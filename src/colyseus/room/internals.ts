// The few private members of Colyseus 0.18 that the adapter relies on. Each has a test on a real
// server.
import { intercept, override } from '../../internal/util';
import type { ForwardedFor } from '../../server/ws';
import type { ClientLike, ColyseusRoomLike } from '../sdk';

interface RoomInternals {
  /** The held places, by reconnection token. */
  readonly _reconnections: Record<string, unknown>;
  readonly _reservedSeats: Record<string, unknown>;
  readonly _lockedExplicitly: boolean;
  _onJoin(client: ClientLike, context?: { headers?: Headers }, ...rest: unknown[]): unknown;
  /** The room's entry in the matchmaker. */
  readonly _listing: { locked: boolean; private: boolean };
  _reserveSeat(sessionId: string, ...rest: unknown[]): Promise<boolean>;
  hasReachedMaxClients: () => boolean;
  setPrivate(isPrivate?: boolean, ...rest: unknown[]): unknown;
}

/** Lets a place be held for a client that dropped before it acknowledged its join. */
export function treatAsJoined(client: ClientLike): void {
  Reflect.deleteProperty(client, '_enqueuedMessages');
}

/** Whether a session's reservation stands. Unlike `hasReservedSeat`, that lasts through `onJoin`. */
export function isReserved(room: ColyseusRoomLike, sessionId: string): boolean {
  return Object.hasOwn((room as unknown as RoomInternals)._reservedSeats, sessionId);
}

/** Whether `lock` has been called, as opposed to the room's being full. */
export function isLockedExplicitly(room: ColyseusRoomLike): boolean {
  return (room as unknown as RoomInternals)._lockedExplicitly;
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
  intercept(room as unknown as RoomInternals, '_onJoin', (join, client, context, ...rest) => {
    const { _socket: socket } = client.ref as { _socket?: { remoteAddress?: string } };
    observe(client, socket?.remoteAddress, context?.headers?.get('x-forwarded-for'));
    return join(client, context, ...rest);
  });
}

/** Shows the matchmaker a room as private and unlocked while `isActive`, and otherwise as it is. */
export function listAsPrivateWhile(room: ColyseusRoomLike, isActive: () => boolean): void {
  const internals = room as unknown as RoomInternals;
  const listing = internals._listing;
  const actual = { locked: listing.locked, private: listing.private };
  const shown = { locked: false, private: true };
  for (const key of ['locked', 'private'] as const) {
    override(listing, key, {
      enumerable: true,
      get: () => (isActive() ? shown : actual)[key],
      set(value: boolean) {
        actual[key] = value;
      },
    });
  }
  // Colyseus ignores a call that asks for what the listing already shows.
  intercept(internals, 'setPrivate', (setPrivate, isPrivate = true, ...rest) => {
    if (isActive()) actual.private = isPrivate;
    return setPrivate(isPrivate, ...rest);
  });
}

/**
 * Lets `decide` answer each newcomer's request for a place: true grants it even in a full room,
 * false refuses it, and undefined leaves it to Colyseus.
 */
export function interceptReservations(
  room: ColyseusRoomLike,
  decide: (sessionId: string, options: unknown, auth: unknown) => boolean | undefined,
): void {
  const internals = room as unknown as RoomInternals;
  intercept(internals, '_reserveSeat', async (reserve, ...request) => {
    const [sessionId, options, auth, , isHeldPlace] = request;
    const isGranted = isHeldPlace ? undefined : decide(sessionId, options, auth);
    if (isGranted === undefined) return reserve(...request);
    if (!isGranted) return false;
    // Colyseus asks this before its first `await`, so no other request sees the answer.
    const restore = override(internals, 'hasReachedMaxClients', { value: () => false });
    const reserved = reserve(...request);
    restore();
    return reserved;
  });
}
