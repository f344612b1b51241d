// What we use of Colyseus. Nothing is imported from it, so a page gets none of its server.

/** The type of the Colyseus messages that carry ours. A small number takes one byte. */
export const CHANNEL = 116;

/** A `Client` of `@colyseus/core`: one connection, on the server. */
export interface ClientLike {
  /** The same for a player's next connection. */
  readonly sessionId: string;
  readonly state: number;
  /** What `onAuth` returned. */
  readonly auth?: unknown;
  /** The socket. */
  readonly ref: object;
  sendBytes(type: number, bytes: Uint8Array): void;
}

/** A `Room` of `@colyseus/core`. */
export interface ColyseusRoomLike {
  readonly roomId: string;
  maxClients: number;
  readonly clock: { setTimeout(run: () => void, delay: number): { clear(): void } };
  onMessageBytes(type: number, listener: (client: ClientLike, bytes: Uint8Array) => void): unknown;
  /** It has no `reject` if Colyseus declines. */
  allowReconnection(
    client: ClientLike,
    seconds: 'manual',
  ): { catch(handle: () => void): unknown; reject?: Function };
  kickClient(sessionId: string, code: number): void;
  setMatchmaking(updates: { maxClients: number }): Promise<void>;
  onBeforeShutdown(): void;
}

/** A `Room` of `@colyseus/sdk`: one connection, on the client. */
export interface ColyseusSdkRoomLike {
  readonly reconnectionToken: string;
  readonly reconnection: { enabled: boolean };
  readonly connection: { readonly transport: object };
  onMessage(type: number, listener: (bytes: Uint8Array) => void): unknown;
  onLeave(listener: (code: number, reason?: string) => void): unknown;
  sendBytes(type: number, bytes: Uint8Array): void;
  leave(consented: boolean): unknown;
}

/** A `Client` of `@colyseus/sdk`. */
export interface ColyseusSdkLike {
  reconnect(reconnectionToken: string): Promise<ColyseusSdkRoomLike>;
}

/** What waits in a socket. Colyseus's transports have no common way to tell. */
export function bufferedIn(socket: unknown): number {
  return (socket as { bufferedAmount?: number } | undefined)?.bufferedAmount ?? 0;
}
