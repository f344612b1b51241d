// The process of one server, so that its CPU time, its garbage and its compiled code are its own.
// Each message from its parent says whether to run, and is answered with what the server has counted
// since the one before.
import { Observable } from 'rxjs';
import { createLoop, timerClock } from 'tickstream';
import { serveRooms } from 'tickstream/server';
import { serveBare } from './server-bare.mjs';
import { skirmish } from './skirmish.mjs';

const SERVERS = {
  tickstream: (loop) => serveRooms(skirmish, { port: 0, loop }),
  'bare ws': serveBare,
};
const { hz } = skirmish;

const startCounting = () => ({
  since: performance.now(),
  cpu: process.cpuUsage(),
  lateness: [],
  events: { shot: 0, hit: 0 },
});
let counted = startCounting();

/** A tick is as late as the end of its work, in the last room. A stall makes several ticks late. */
const clock = new Observable((subscriber) => {
  let due;
  return timerClock(hz).subscribe((deadline) => {
    subscriber.next(deadline);
    const now = performance.now();
    for (due ??= deadline; due < deadline + 1; due += 1000 / hz) counted.lateness.push(now - due);
  });
});
const loop = createLoop({ clock, hz });
const server = await SERVERS[process.argv[2]](loop);
server.room$.subscribe(({ room }) =>
  room.event$.subscribe(
    ({ status, event }) => status === 'confirmed' && counted.events[event.type]++,
  ),
);

process.on('message', ({ isRunning }) => {
  const { user, system } = process.cpuUsage(counted.cpu);
  const lateness = Float64Array.from(counted.lateness).sort();
  process.send({
    seconds: (performance.now() - counted.since) / 1000,
    cpuUs: user + system,
    p99: lateness[Math.ceil(0.99 * lateness.length) - 1],
    ...counted.events,
  });
  if (isRunning) loop.start();
  else loop.stop();
  counted = startCounting();
});
process.on('disconnect', () => process.exit());
process.send(server.url);
