import { requireKnownOptions } from '../../internal/validate';
import { isolateErrors } from '../../net/room';
import { type GameEvent, requireSimulation, type Simulation } from '../../sim/definition';
import { ServerMetrics } from '../metrics';
import {
  DIRECTORY_OPTIONS,
  ENDPOINT_OPTIONS,
  openEndpoint,
  readServerLimits,
  type RoomServer,
  type ServeRoomsOptions,
  USUAL_ENDPOINT_LIMITS,
  usualDirectoryLimits,
} from '../ws';
import { RoomRegistry } from './room-registry';

const CALL = 'serveRooms';

/**
 * Hosts a game over WebSockets. A connection to `<path>/<name>` joins the room of that name, which
 * opens for its first player and ends soon after its last. It resolves once players can connect.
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
  requireKnownOptions(CALL, options, [...ENDPOINT_OPTIONS, ...DIRECTORY_OPTIONS]);
  const { path = '/rooms' } = options;
  const usual = { ...usualDirectoryLimits(game), ...USUAL_ENDPOINT_LIMITS };
  const limits = readServerLimits(CALL, options.limits, usual);
  const { connections: _, connectionsPerAddress: __, ...roomLimits } = limits;
  const meter: ServerMetrics = new ServerMetrics(
    CALL,
    () => rooms.size,
    () => rooms.takeSlowRooms(),
  );
  const rooms = new RoomRegistry(
    CALL,
    game,
    { ...options, limits: roomLimits },
    meter.clock(game.hz),
  );
  const owner = { limits, meter, accept: rooms.join.bind(rooms), close: rooms.close.bind(rooms) };
  const endpoint = await openEndpoint(CALL, { ...options, path }, owner);

  return {
    url: endpoint.url,
    room$: isolateErrors(CALL, rooms.opened),
    failure$: isolateErrors(CALL, rooms.failed),
    stats$: meter.stats$,
    refusal$: meter.refusal$,
    close: endpoint.close,
  };
}
