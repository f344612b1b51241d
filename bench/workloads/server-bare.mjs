// A ceiling for any server on `ws`: the skirmish's traffic and its rules, and nothing else. It reads
// no input, finds no difference and casts no ray, so no real client can play on it.
import { once } from 'node:events';
import { Encoder } from '@msgpack/msgpack';
import { Subject } from 'rxjs';
import { WebSocketServer } from 'ws';
import { SNAPSHOT } from './server-clients.mjs';
import { inputAt, LAP, skirmish } from './skirmish.mjs';

const INPUTS = Array.from({ length: LAP }, (_, tick) => inputAt(tick));
/** About as long as a real delta of the skirmish. */
const DELTA = new Uint8Array(200);
const encoder = new Encoder();

export async function overBareWs({ loop, snapshotRate }) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const room$ = new Subject();
  const rooms = new Map();

  server.on('connection', (socket, { url: name }) => {
    if (!rooms.has(name)) {
      rooms.set(name, createRoom(skirmish.hz / snapshotRate));
      room$.next({ room: rooms.get(name) });
    }
    const { sockets } = rooms.get(name);
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket) && !sockets.size && rooms.delete(name));
  });
  loop.tick$.subscribe(() => rooms.forEach((room) => room.step()));

  return {
    url: `ws://127.0.0.1:${server.address().port}`,
    room$,
    lightOnly: true,
    close: () => server.close(),
  };
}

function createRoom(interval) {
  const [sockets, state$, event$] = [new Set(), new Subject(), new Subject()];
  const state = skirmish.create();
  /** A second of entities, as lag compensation needs. */
  const past = [];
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
    past[tick % skirmish.hz] = skirmish.entities(skirmish.step(state, seats, context));
    if (tick % interval === 0) {
      const bytes = encoder.encode([
        SNAPSHOT,
        tick,
        tick - interval,
        DELTA,
        tick,
        0,
        0,
        0,
        [],
        tick,
      ]);
      for (const socket of sockets) socket.send(bytes);
    }
    state$.next(state);
  }
  return { sockets, state$, event$, step };
}
