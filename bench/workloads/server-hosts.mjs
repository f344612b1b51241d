// Two ways to serve the skirmish on loopback. Each gives `url`, `room$` and `close`.
import { colyseusRoom } from 'tickstream/colyseus';
import { serveRooms } from 'tickstream/server';
import { WebSocket } from 'ws';
import { skirmish } from './skirmish.mjs';

export const overWs = (options) => serveRooms(skirmish, { port: 0, ...options });

/** One process, which needs no Redis. Its `url` is an `http:` one. */
export async function overColyseus(options) {
  const { Room, Server } = await import('@colyseus/core');
  const { WebSocketTransport } = await import('@colyseus/ws-transport');
  globalThis.WebSocket ??= WebSocket;

  const transport = new WebSocketTransport();
  const server = new Server({ transport, greet: false, gracefullyShutdown: false });
  const SkirmishRoom = colyseusRoom(skirmish, Room, options);
  server.define(skirmish.id, SkirmishRoom).filterBy(['label']);
  await server.listen(0, '127.0.0.1');
  return {
    url: `http://127.0.0.1:${transport.server.address().port}`,
    room$: SkirmishRoom.room$,
    close: () => server.gracefullyShutdown(false),
  };
}
