// The whole server. `npm start` calls this with the HTTP server that serves the pages; on its own
// it would have `port: 8080` in place of `server`.
import type { Server } from 'node:http';
import { filter } from 'rxjs';
import { NetError } from 'tickstream/net';
import { serveRooms } from 'tickstream/server';
import { game } from './rules/game';
import { DEFAULT_KILLS, settings } from './rules/parsers';
import { isFinished, resultOf } from './rules/result';

export default async function start(server: Server) {
  const rooms = await serveRooms(game, {
    server,
    path: '/rooms',
    spectators: 8,
    // A closed tab leaves its robot standing, so its seat is soon handed back to a bot.
    reconnectWindow: 15_000,
    settings: ({ url }) => readSettings(new URL(url).searchParams),
  });

  // The rules say when a match is over, and the server ends its room. That frees the room's name.
  rooms.room$.subscribe(({ room }) => {
    room.state$
      .pipe(filter(({ current }) => isFinished(current)))
      .subscribe(({ current }) => room.end(resultOf(current)));
  });
  return rooms;
}

/** Whoever opens a room says how long its match is. A `NetError` tells them what was wrong. */
function readSettings(query: URLSearchParams): { kills: number } {
  try {
    return settings({ kills: Number(query.get('kills') ?? DEFAULT_KILLS) });
  } catch (error) {
    throw new NetError('denied', (error as Error).message);
  }
}
