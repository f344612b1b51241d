// The whole server. `npm start` calls this with the HTTP server that serves the pages; on its own
// it would have `port: 8080` in place of `server`.
import type { Server } from 'node:http';
import { filter } from 'rxjs';
import { serveRooms } from 'tickstream/server';
import { game } from './rules/game';
import { DEFAULT_KILLS } from './rules/parsers';
import { isFinished, resultOf } from './rules/result';

export default async function start(server: Server) {
  const rooms = await serveRooms(game, {
    server,
    path: '/rooms',
    spectators: 8,
    // A closed tab leaves its robot standing, so its seat is soon handed back to a bot.
    reconnectWindow: 15_000,
    // Whoever opens a room says how long its match is. The game's `settings` parser checks that.
    settings: ({ url }) => ({
      kills: Number(new URL(url).searchParams.get('kills') ?? DEFAULT_KILLS),
    }),
  });

  // The rules say when a match is over, and the server ends its room. That frees the room's name.
  rooms.room$.subscribe(({ room }) => {
    room.state$
      .pipe(filter(({ current }) => isFinished(current)))
      .subscribe(({ current }) => room.end(resultOf(current)));
  });
  return rooms;
}
