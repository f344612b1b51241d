import { SyncClient, SyncServer } from '@ircam/sync';
import { elementAt, map } from 'rxjs';
import { createLoop } from 'tickstream';
import { createRandom } from 'tickstream/math';
import { host, predict } from 'tickstream/net';
import { defineSimulation, field, inputLayout } from 'tickstream/sim';
import { createNetwork } from 'tickstream/testing';

const SEEDS = 25;
/** In milliseconds. The error is read so many times, so far apart, once the minute is over. */
const MINUTE = 60_000;
const READINGS = 20;
const READING_INTERVAL = 250;

const game = defineSimulation({
  id: 'clocks',
  version: 1,
  hz: 60,
  seats: 1,
  input: inputLayout({ move: field.direction() }),
  create: () => ({ ticks: 0 }),
  step: ({ ticks }) => ({ ticks: ticks + 1 }),
});

// A contender starts on a route, and gives a way to read the server's time and a way to stop.

/** A whole match, so pings queue behind inputs, and pongs behind snapshots. */
function tickstream(network, route, seed) {
  const [server, client] = [0, 1].map(() => createLoop({ clock: network.clock(), hz: game.hz }));
  const room = host(game, { loop: server, seed });
  const match = predict(game, { loop: client, server: route.to((far) => room.accept(far)) });
  const input$ = client.tick$.pipe(map(() => game.input.neutral));
  input$.pipe(match.run).subscribe();
  server.start();
  client.start();
  return {
    now: () => match.serverTime.now(),
    stop: () => [match, room, client, server].forEach((each) => each.dispose()),
  };
}

/** With its defaults, and the route to itself. It counts in seconds. */
function ircamSync(network, route, seed) {
  const stop = replaceGlobals(network, seed);
  const [near, far] = route.pair();
  const start = (peer, end) =>
    peer.start(
      (...numbers) => end.send(new Uint8Array(Float64Array.from(numbers).buffer)),
      (hear) => end.message$.subscribe((bytes) => hear(...new Float64Array(bytes.buffer))),
    );
  const client = new SyncClient(() => near.now() / 1000);
  start(new SyncServer(() => far.now() / 1000), far);
  start(client, near);
  return { now: () => client.getSyncTime() * 1000, stop };
}

/** Puts timers on the network's time and seeds `Math.random`, until the result is called. */
function replaceGlobals(network, seed) {
  const { setTimeout, clearTimeout } = globalThis;
  const { random } = Math;
  const seeded = createRandom(seed);
  Math.random = () => seeded.float();
  globalThis.setTimeout = (work, delay) =>
    network
      .clock(1000 / delay)
      .pipe(elementAt(1))
      .subscribe(() => work());
  globalThis.clearTimeout = (timer) => timer && timer.unsubscribe();
  return () => {
    Object.assign(globalThis, { setTimeout, clearTimeout });
    Math.random = random;
  };
}

function errorsOf(contender, seed) {
  const network = createNetwork({ seed });
  const route = network.route({
    latency: 50,
    jitter: 20,
    clockOffset: 1234.5 * seed,
    clockDrift: seed % 2 ? 100 : -100,
  });
  const clock = contender(network, route, seed);
  try {
    network.run(MINUTE);
    return Array.from({ length: READINGS }, () => {
      network.run(READING_INTERVAL);
      return Math.abs(clock.now() - network.now);
    });
  } finally {
    clock.stop();
  }
}

function p95(contender) {
  const errors = Array.from({ length: SEEDS }, (_, index) => errorsOf(contender, index + 1)).flat();
  return errors.sort((a, b) => a - b)[Math.ceil(0.95 * errors.length) - 1];
}

/** @type {import('../harness/suites.mjs').Benchmark} */
export const clockError = {
  id: 'net.clockErrorMs',
  target: { atMost: 3 },
  async measure() {
    const costs = { tickstream: p95(tickstream), '@ircam/sync': p95(ircamSync) };
    return { figure: costs.tickstream, costs, unit: 'ms off, at the 95th percentile' };
  },
};
