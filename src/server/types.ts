// These are published, so they name no type of Node's or of `ws`.
import type { Observable } from 'rxjs';
import type { Loop } from '../loop';
import type { Room, RoomSettings } from '../net';
import type { GameEvent } from '../sim';

/** A server from `node:http` or `node:https`. */
export interface HttpServer {
  on(event: 'upgrade', listener: () => void): unknown;
  off(event: 'upgrade', listener: () => void): unknown;
  listeners(event: 'upgrade'): unknown[];
}

/** Where connections come from. Give either `port` or `server`. */
export interface EndpointOptions {
  /** A port to listen on; 0 takes any free one. */
  port?: number;
  /** The address for `port`; '127.0.0.1' by default, which only this machine can reach. */
  hostname?: string;
  /** A server of yours to share. Its requests, and its upgrades on other paths, stay yours. */
  server?: HttpServer;
  /** What comes before the name in an address; '/rooms' by default. */
  path?: string;
}

export interface ServeOptions extends EndpointOptions, RoomSettings {
  /** A loop for all rooms, yours to start and end. By default, one that runs while there are any. */
  loop?: Loop;
  /** How long an empty room is kept, in milliseconds; 1,000 by default. */
  linger?: number;
}

export interface NamedRoom<State, Event extends GameEvent = GameEvent> {
  readonly name: string;
  readonly room: Room<State, Event>;
}

export interface RoomFailure {
  readonly name: string;
  /** What the game threw. */
  readonly error: unknown;
}

export interface RoomServer<State, Event extends GameEvent = GameEvent> {
  /** With `port`, the address that a room's name is added to: 'ws://127.0.0.1:8080/rooms'. */
  readonly url: string | undefined;
  /** Each room as it opens, before its first tick. */
  readonly room$: Observable<NamedRoom<State, Event>>;
  /** Each room that has ended with an error. While nothing listens, they go to `console.error`. */
  readonly failure$: Observable<RoomFailure>;
  /** Tells the clients why, and ends every room. It resolves once their sockets have closed. */
  close(reason?: string): Promise<void>;
}
