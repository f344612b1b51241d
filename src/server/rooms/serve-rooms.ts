import type { Observable } from 'rxjs';
import { requireKnownOptions } from '../../internal/validate';
import { isolateErrors } from '../../net/room';
import {
  type GameEvent,
  type GameTypes,
  requireSimulation,
  type Simulation,
} from '../../sim/definition';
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
  type ServeRoomsOptions,
} from './room-options';
import { RoomRegistry } from './room-registry';
import { RoomStarts, type TakeStart } from './room-starts';

/** A running server of rooms. */
export interface RoomServer<
  State,
  Event extends GameEvent = GameEvent,
  Data = unknown,
  Types extends GameTypes = GameTypes,
> extends Monitored {
  /** With `port`, the address that a room's name is added to: 'ws://127.0.0.1:8080/rooms'. */
  readonly url: string | undefined;
  /** Each room as it opens, before its first tick. */
  readonly room$: Observable<NamedRoom<State, Event, Data, Types>>;
  /**
   * Each room that has ended with an error, or could not be stored or restored. While this has no
   * subscriber, failures go to `console.error`.
   */
  readonly failure$: Observable<RoomFailure>;
  /**
   * Opens no new room from now on, and lets matches finish. Players can still come back to their
   * seats. The promise resolves once the last room has ended: then call `close`.
   */
  drain(): Promise<void>;
  /**
   * Tells the clients why, and ends every room. With a `store`, it saves each match instead, whose
   * clients keep trying to come back. The promise resolves once the sockets have closed, and the
   * store has the saves.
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
export async function serveRooms<
  State,
  Input,
  Event extends GameEvent,
  Data = unknown,
  Types extends GameTypes = GameTypes,
>(
  game: Simulation<State, Input, Event, Data, unknown, Types>,
  options: ServeRoomsOptions<NoInfer<Types>>,
): Promise<RoomServer<State, Event, Data, Types>> {
  requireSimulation(CALL, game);
  requireKnownOptions(CALL, options, [...new Set([...ENDPOINT_OPTIONS, ...REGISTRY_OPTIONS])]);
  const defaults = { ...defaultRegistryLimits(game), ...DEFAULT_ENDPOINT_LIMITS };
  const limits = readServerLimits(CALL, options.limits, defaults);
  const { connections: _, connectionsPerAddress: __, ...roomLimits } = limits;
  const registrySettings = readRegistryOptions(CALL, game, { ...options, limits: roomLimits });
  const endpointSettings = readEndpointOptions(CALL, options, '/rooms', { takesProfiles: true });
  const metrics: ServerMetrics = new ServerMetrics(
    CALL,
    () => rooms.size,
    () => rooms.takeSlowRooms(),
  );
  const rooms = new RoomRegistry(game, registrySettings, metrics.clock(game.hz));
  const starts = new RoomStarts(rooms, registrySettings);
  const endpoint = await openEndpoint(endpointSettings, {
    limits,
    metrics,
    isRestartable: rooms.saves !== undefined,
    prepare: (request, { user }) => starts.prepare(request.name, { ...request, user }),
    accept: (name, transport, client, take?: TakeStart) =>
      rooms.join(name, transport, client, take?.()),
    close: (reason) => rooms.close(reason),
  });
  // The caller gets the time to subscribe to `room$` first.
  if (rooms.saves) setImmediate(() => void starts.restoreAll());

  return {
    url: endpoint.url,
    room$: isolateErrors(CALL, rooms.opened$),
    failure$: isolateErrors(CALL, rooms.failed$),
    stats$: metrics.stats$,
    refusal$: metrics.refusal$,
    drain: () => rooms.drain(),
    close: endpoint.close,
  };
}
