// The members of Colyseus that the adapter uses. Nothing is imported from Colyseus, so a page gets
// none of its server code.

/**
 * The type of the Colyseus messages that carry ours. A small number takes one byte. Besides bytes,
 * it carries the two values of the exchange in `user-places.ts`.
 */
export const CHANNEL = 116;

/** A `Client` of `@colyseus/core`: one connection, on the server. */
export interface ClientLike {
  /** The session's id, which stays the same when a player reconnects. */
  readonly sessionId: string;
  readonly state: number;
  /** The result of `onAuth`. */
  readonly auth?: unknown;
  /** The socket. */
  readonly ref: object;
  /** The secret that leads back to the client's place. Each connection gets a new one. */
  readonly reconnectionToken: string;
  send(type: number, value: string): void;
  sendBytes(type: number, bytes: Uint8Array): void;
}

/** A `Room` of `@colyseus/core`. */
export interface ColyseusRoomLike {
  roomId: string;
  readonly roomName: string;
  readonly locked: boolean;
  maxClients: number;
  autoDispose: boolean;
  /** A store that all processes share. */
  readonly presence: {
    get(key: string): unknown;
    setex(key: string, value: string, seconds: number): unknown;
    del(key: string): unknown;
  };
  readonly clock: { setTimeout(run: () => void, delay: number): { clear(): void } };
  onMessageBytes(type: number, listener: (client: ClientLike, bytes: Uint8Array) => void): unknown;
  onMessage(type: number, listener: (client: ClientLike, value: unknown) => void): unknown;
  /** Holds a client's place. The result has no `reject` if Colyseus declines. */
  allowReconnection(
    client: ClientLike,
    seconds: 'manual',
  ): { then(resolved: () => void, rejected: () => void): unknown; reject?: Function };
  /** Gives the session that a reconnection token leads to, and ends its old connection. */
  checkReconnectionToken(token: string): string | undefined;
  hasReservedSeat(sessionId: string): boolean;
  hasReachedMaxClients(): boolean;
  kickClient(sessionId: string, code: number): void;
  setMatchmaking(updates: { maxClients?: number }): Promise<void>;
  setPrivate(isPrivate: boolean, persist: boolean): Promise<void>;
  lock(): Promise<void>;
  unlock(): Promise<void>;
  disconnect(code?: number): Promise<unknown>;
  onBeforeShutdown(): void;
}

/** The `matchMaker` of `@colyseus/core`. */
export interface MatchMakerLike {
  readonly onReady: unknown;
  readonly driver: { remove(roomId: string): unknown };
  /** Creates a room in this process. */
  handleCreateRoom(
    roomName: string,
    options: object,
    restoringRoomId: undefined,
    roomId: string,
  ): Promise<unknown>;
}

/** A `Room` of `@colyseus/sdk`: one connection, on the client. */
export interface ColyseusSdkRoomLike {
  readonly roomId: string;
  readonly reconnectionToken: string;
  readonly reconnection: { enabled: boolean };
  readonly connection: { readonly transport: object };
  onMessage(type: number, listener: (message: Uint8Array | string) => void): unknown;
  send(type: number, value: string): void;
  onLeave(listener: (code: number, reason?: string) => void): unknown;
  sendBytes(type: number, bytes: Uint8Array): void;
  leave(consented: boolean): unknown;
}

/** A `Client` of `@colyseus/sdk`. */
export interface ColyseusSdkLike {
  readonly settings?: { hostname: string; port?: number; pathname?: string };
  reconnect(reconnectionToken: string): Promise<ColyseusSdkRoomLike>;
}

/** The bytes that wait in a socket. Colyseus's transports have no common way to report them. */
export function bufferedIn(socket: unknown): number {
  return (socket as { bufferedAmount?: number } | undefined)?.bufferedAmount ?? 0;
}

/** Colyseus's own tools take a user from the `id` of what `onAuth` returned. */
export function userOf({ auth }: Pick<ClientLike, 'auth'>): string | undefined {
  const { id } = Object(auth) as { id?: unknown };
  return typeof id === 'number' || (typeof id === 'string' && id) ? String(id) : undefined;
}

/** A player's profile is the `profile` of what `onAuth` returned. */
export function profileOf({ auth }: Pick<ClientLike, 'auth'>): unknown {
  return (Object(auth) as { profile?: unknown }).profile ?? undefined;
}
