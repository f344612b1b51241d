// The least that a server on `ws` can spend on the skirmish: its rules, and as many messages as a
// room has. It reads no input, finds no difference and casts no ray, so nobody could play on it.
import { once } from 'node:events';
import { Encoder } from '@msgpack/msgpack';
import { Subject } from 'rxjs';
import { WebSocketServer } from 'ws';
import { PING, PONG, SNAPSHOT } from './server-clients.mjs';
import { inputAt, LAP, skirmish, SNAPSHOT_RATE } from './skirmish.mjs';

const INPUTS = Array.from({ length: LAP }, (_, tick) => inputAt(tick));
/** About as long as a real delta of the skirmish. */
const DELTA = new Uint8Array(200);
const encoder = new Encoder();
const PONG_MESSAGE = encoder.encode([PONG, 0.5, 0.5]);

export async function serveBare(loop) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const room$ = new Subject();
  const rooms = new Map();

  server.on('connection', (socket, { url: name }) => {
    if (!rooms.has(name)) {
      rooms.set(name, createRoom(skirmish.hz / SNAPSHOT_RATE));
      room$.next({ room: rooms.get(name) });
    }
    const { sockets } = rooms.get(name);
    sockets.add(socket);
    socket.on('message', (bytes) => bytes[1] === PING && socket.send(PONG_MESSAGE));
    socket.on('close', () => sockets.delete(socket) && !sockets.size && rooms.delete(name));
  });
  loop.tick$.subscribe(() => rooms.forEach((room) => room.step()));

  return { url: `ws://127.0.0.1:${server.address().port}`, room$ };
}

function createRoom(interval) {
  const [sockets, event$] = [new Set(), new Subject()];
  const state = skirmish.create();
  let tick = 0;
  const context = {
    emit: (event) => event$.next({ status: 'confirmed', event }),
    random: { int: () => 0 },
    raycast: () => ({ entity: { id: 0 } }),
  };

  function step() {
    const status = tick++ ? 'present' : 'joined';
    const seats = [];
    for (let seat = 0; seat < skirmish.seats; seat++) {
      seats.push({ status, input: INPUTS[(tick + seat) % LAP] });
    }
    skirmish.step(state, seats, context);
    if (tick % interval) return;
    const base = tick - interval;
    const bytes = encoder.encode([SNAPSHOT, tick, tick, base, DELTA, tick, 0, 0, tick, 0, []]);
    for (const socket of sockets) socket.send(bytes);
  }
  return { sockets, event$, step };
}
