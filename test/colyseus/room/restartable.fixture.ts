import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { matchMaker, Room, Server } from '@colyseus/core';
import { RedisDriver } from '@colyseus/redis-driver';
import { RedisPresence } from '@colyseus/redis-presence';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { colyseusRoom } from 'tickstream/colyseus';
import { WebSocket } from 'ws';
import { tally } from '../../server/fixtures/tally';

// A Colyseus process that keeps its saves in its working folder.

if (!('WebSocket' in globalThis)) Object.assign(globalThis, { WebSocket });
const { PORT, SAVE_INTERVAL, REDIS_URL, DRAINS } = process.env;

const TallyRoom = colyseusRoom(tally, Room, {
  spectators: 1,
  settings: ({ map }) => ({ map }),
  saveInterval: Number(SAVE_INTERVAL),
  store: {
    load: (roomId) => readFileSync(roomId, 'utf8'),
    // The writes are slow, so that a process which does not wait for them loses them.
    async save(roomId, text) {
      await setTimeout(50);
      writeFileSync('.new', text);
      renameSync('.new', roomId);
    },
    delete: (roomId) => setTimeout(50).then(() => rmSync(roomId, { force: true })),
    list: () => readdirSync('.').filter((name) => name !== '.new'),
  },
});
const server = new Server({
  transport: new WebSocketTransport(),
  greet: false,
  ...(REDIS_URL && { presence: new RedisPresence(REDIS_URL), driver: new RedisDriver(REDIS_URL) }),
});
server.define('tally', TallyRoom);
server.onBeforeShutdown(() => {
  if (!DRAINS) return;
  void TallyRoom.drain();
  console.log('draining');
});
await TallyRoom.restore(matchMaker, 'tally');
await server.listen(Number(PORT), '127.0.0.1');
console.log('listening');
