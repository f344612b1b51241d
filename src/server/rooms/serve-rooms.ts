import type { Observable } from 'rxjs';
import { requireKnownOptions } from '../../internal/validate';
import { isolateErrors } from '../../net/room';
import { type GameEvent, requireSimulation, type Simulation } from '../../sim/definition';
import { type Monitored, ServerMetrics } from '../metrics';
import {
  DEFAULT_ENDPOINT_LIMITS,
  ENDPOINT_OPTIONS,
  openEndpoint,
  readEndpointOptions,
  readServerLimits,
} from '../ws';
import {
  defaultRegistryLimits,
  type NamedRoom,
  readRegistryOptions,
  REGISTRY_OPTIONS,
  type RoomFailure,
  RoomRegistry,
  type ServeRoomsOptions,
} from './room-registry';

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
  /**
   * Each room that has ended with an error. While this has no subscriber, failures go to
   * `console.error`.
   */
  readonly failure$: Observable<RoomFailure>;
  /**
   * Tells the clients why, and ends every room. The promise resolves once their sockets have
   * closed.
   */
  close(reason?: string): Promise<void>;
}

const CALL = 'serveRooms';

/**
 * Hosts a game over WebSockets. A connection to `<path>/<name>` joins the room of that name, which
 * opens for its first player and ends soon after its last. The promise resolves once players can
 * connect.
 *
 * @example
 * const rooms = await serveRooms(arena, { port: 8080 }); // ws://127.0.0.1:8080/rooms/<name>
 * rooms.room$.subscribe(({ name }) => console.log(`${name} has opened`));
 * process.once('SIGTERM', () => rooms.close('back in a minute'));
 */
export async function serveRooms<State, Input, Event extends GameEvent, Data = unknown>(
  game: Simulation<State, Input, Event, Data>,
  options: ServeRoomsOptions,
): Promise<RoomServer<State, Event, Data>> {
  requireSimulation(CALL, game);
  requireKnownOptions(CALL, options, [...ENDPOINT_OPTIONS, ...REGISTRY_OPTIONS]);
  const defaults = { ...defaultRegistryLimits(game), ...DEFAULT_ENDPOINT_LIMITS };
  const limits = readServerLimits(CALL, options.limits, defaults);
  const { connections: _, connectionsPerAddress: __, ...roomLimits } = limits;
  const registrySettings = readRegistryOptions(CALL, game, { ...options, limits: roomLimits });
  const endpointSettings = readEndpointOptions(CALL, options, '/rooms');
  const metrics: ServerMetrics = new ServerMetrics(
    CALL,
    () => rooms.size,
    () => rooms.takeSlowRooms(),
  );
  const rooms = new RoomRegistry(game, registrySettings, metrics.clock(game.hz));
  const owner = { limits, metrics, accept: rooms.join.bind(rooms), close: rooms.close.bind(rooms) };
  const endpoint = await openEndpoint(endpointSettings, owner);

  return {
    url: endpoint.url,
    room$: isolateErrors(CALL, rooms.opened$),
    failure$: isolateErrors(CALL, rooms.failed$),
    stats$: metrics.stats$,
    refusal$: metrics.refusal$,
    close: endpoint.close,
  };
}
