import { requireObject, requireString } from '../internal/check';
import type { GameEvent, Simulation } from '../sim';
import { requireSimulation } from '../sim/simulation';
import { Directory } from './directory';
import { openEndpoint } from './endpoint';
import type { RoomServer, ServeOptions } from './types';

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
export async function serveRooms<State, Input, Event extends GameEvent>(
  game: Simulation<State, Input, Event>,
  options: ServeOptions,
): Promise<RoomServer<State, Event>> {
  requireSimulation(CALL, game);
  requireObject(CALL, 'options', options);
  const { port, hostname, server, path = '/rooms', ...settings } = options;
  const rooms = new Directory(CALL, game, settings);
  const endpoint = await openEndpoint(CALL, { port, hostname, server, path }, (name, transport) =>
    rooms.join(name, transport),
  );
  let closed: Promise<void> | undefined;

  return {
    url: endpoint.url,
    room$: rooms.opened.asObservable(),
    failure$: rooms.failed.asObservable(),
    close(reason = 'the server has closed') {
      requireString('close', 'reason', reason);
      if (closed) return closed;
      closed = endpoint.close();
      rooms.close(reason);
      return closed;
    },
  };
}
