// The process that plays against a server. Each message from its parent says how many rooms to fill
// and whether to play, and is answered with what the clients have counted since the one before.
import { setTimeout as sleep } from 'node:timers/promises';
import { createLoop, timerClock } from 'tickstream';
import { connectWebSocket } from 'tickstream/net';
import { WebSocket } from 'ws';
import { joinLightly } from './server-clients.mjs';
import { skirmish } from './skirmish.mjs';

/** Players' frames are not in step, so their messages come in this many waves a tick. */
const WAVES = 8;

const url = process.argv[2];
const { hz, seats } = skirmish;
const tally = { inputs: 0, deltas: 0, pongs: 0 };
const loops = Array.from({ length: WAVES }, () => createLoop({ clock: timerClock(hz), hz }));
/** For each client, the way to make it leave. */
const clients = [];
let opened = 0;

function fail(error) {
  console.error(error);
  process.exit(1);
}

function fillRoom() {
  const server = connectWebSocket(`${url}/${opened++}`, { WebSocket });
  for (let seat = 0; seat < seats; seat++) {
    const index = clients.length;
    const loop = loops[index % WAVES];
    clients.push(joinLightly(server, { loop, phase: 37 * index, tally, fail }));
  }
}

async function obey({ rooms, isRunning }) {
  loops.forEach((loop, wave) => {
    if (isRunning) setTimeout(() => loop.start(), (wave * loop.step) / WAVES);
    else loop.stop();
  });
  while (clients.length < rooms * seats) {
    fillRoom();
    // Rooms open one after another, and so do not all send their snapshots in the same tick.
    await sleep(5);
  }
  for (const leave of clients.splice(rooms * seats)) leave();
  process.send(tally);
  for (const name in tally) tally[name] = 0;
}

process.on('message', (order) => void obey(order));
process.on('disconnect', () => process.exit());
