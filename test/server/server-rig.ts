import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { firstValueFrom } from 'rxjs';
import { connectWebSocket } from 'tickstream/net';
import { type ServeRoomsOptions, serveRooms } from 'tickstream/server';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { duel } from '../net/duel';
import { joinDuel } from '../net/real-time';
import { record } from '../support/loops';

export const dial = (url: string) => connectWebSocket(url, { WebSocket });

/** An open connection that has not greeted. */
export async function open(url: string) {
  const transport = await firstValueFrom(dial(url));
  onTestFinished(() => transport.close());
  return transport;
}

/** The duel's rooms until the test ends: on a free port, unless there is a server. */
export async function serveDuel(options: ServeRoomsOptions = {}, game = duel) {
  const rooms = await serveRooms(game, options.server ? options : { port: 0, ...options });
  onTestFinished(() => rooms.close());
  return {
    rooms,
    opened: record(rooms.room$),
    join: (name: string, token?: string) => joinDuel(dial(`${rooms.url}/${name}`), { token }),
  };
}

/** A user's server on loopback, which answers requests with "mine". */
export async function startHttp() {
  const server = createServer((_, response) => response.end('mine'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { server, port, origin: `http://127.0.0.1:${port}` };
}
