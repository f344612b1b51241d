// The whole server. `npm start` calls this with the HTTP server that serves the pages; on its own
// it would be `serveRooms(arena, { port: 8080 })`.
import type { Server } from 'node:http';
import { type RoomServer, serveRooms } from 'tickstream/server';
import { arena } from '../arena/rules/arena';
import type { ArenaEvent, State } from '../arena/rules/state';

export default function start(server: Server): Promise<RoomServer<State, ArenaEvent>> {
  // A closed tab leaves its robot standing, so its seat is soon handed back to a bot.
  return serveRooms(arena, { server, path: '/rooms', reconnectWindow: 15_000 });
}
