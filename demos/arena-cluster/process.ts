// One process of the cluster. `npm run cluster` starts two, each with a port and the same Redis.
import { Room, Server } from '@colyseus/core';
import { RedisDriver } from '@colyseus/redis-driver';
import { RedisPresence } from '@colyseus/redis-presence';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { colyseusRoom } from 'tickstream/colyseus';
import { WebSocket } from 'ws';
import { arena } from '../arena/rules/arena';

// Colyseus expects this global, which Node 20 lacks.
if (!('WebSocket' in globalThis)) Object.assign(globalThis, { WebSocket });

const { PORT, REDIS_URL } = process.env;

const server = new Server({
  transport: new WebSocketTransport(),
  presence: new RedisPresence(REDIS_URL),
  driver: new RedisDriver(REDIS_URL),
  // Whichever process a player asks, it is sent here for the rooms that live here.
  publicAddress: `127.0.0.1:${PORT}`,
  greet: false,
});

const ArenaRoom = colyseusRoom(arena, Room, { reconnectWindow: 5000 });
ArenaRoom.room$.subscribe(({ name }) => console.log(`Room ${name} has opened on port ${PORT}.`));
server.define('arena', ArenaRoom);

// Colyseus would otherwise listen on every interface.
await server.listen(Number(PORT), '127.0.0.1');

// It tells the script that started it when it is ready, and does not outlive it.
process.send?.('ready');
process.once('disconnect', () => void server.gracefullyShutdown());
