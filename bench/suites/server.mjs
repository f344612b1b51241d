import { median } from '../harness/race.mjs';
import { startServer } from '../workloads/server.mjs';
import { skirmish } from '../workloads/skirmish.mjs';

const ROOMS = 25;
const ROUNDS = 5;
/** How many trials look for the most clients that a server holds. */
const TRIALS = 5;
const WARM_UP = { settleMs: 6000, watchMs: 0 };
const ROUND = { settleMs: 300, watchMs: 2500 };
/** A trial changes the number of rooms, and a room that has been left lingers for one second. */
const TRIAL = { settleMs: 1500, watchMs: 2000 };
/** The share by which a round's inputs, snapshots, pongs and shots may miss their right number. */
const TOLERANCE = 0.04;
/** A stall of the machine spoils a round, which is then played again. */
const ATTEMPTS = 3;
const UNIT = "µs of CPU for a client's second";
const { hz, seats } = skirmish;

const isPlayed = ({ shares }) =>
  Object.values(shares).every((share) => Math.abs(share - 1) <= TOLERANCE);

async function startWarm(name) {
  const server = await startServer(name);
  await server.play(ROOMS, WARM_UP);
  return server;
}

/** The CPU time of a round in which every message was sent, and every shot was fired. */
async function cpuOf(server, rooms, times) {
  let round;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    round = await server.play(rooms, times);
    if (isPlayed(round)) return round.cpu;
  }
  throw new Error(`results differ from the work that was set: ${JSON.stringify(round.shares)}`);
}

/**
 * Finds the most clients with whom 99% of the ticks end before the next is due, and returns a cost
 * that names them. The rooms grow by strides until they are too many, and then the gap is halved.
 */
async function costWhenFull(server) {
  let [held, tooMany, rooms] = [0, Infinity, 2 * ROOMS];
  let cost = {};
  for (let trial = 0; trial < TRIALS && rooms > held; trial++) {
    const round = await server.play(rooms, TRIAL);
    if (round.p99 < 1000 / hz && isPlayed(round)) {
      held = rooms;
      cost = { [`tickstream with ${held * seats} clients, the most that it held`]: round.cpu };
    } else tooMany = rooms;
    rooms = Math.floor(tooMany === Infinity ? held + ROOMS : (held + tooMany) / 2);
  }
  return cost;
}

/** @type {import('../harness/suites.mjs').Benchmark[]} */
export default [
  {
    id: 'server.cpuOverBareWs',
    target: { atMost: 1.5 },
    async measure() {
      const servers = [await startWarm('tickstream'), await startWarm('bare ws')];
      const rounds = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        for (const side of [0, 1]) rounds[side].push(await cpuOf(servers[side], ROOMS, ROUND));
      }
      const [ours, bare] = rounds.map(median);
      const costs = { tickstream: ours, 'bare ws': bare, ...(await costWhenFull(servers[0])) };
      for (const server of servers) await server.close();
      return { figure: ours / bare, costs, unit: UNIT };
    },
  },
  {
    id: 'server.growth',
    target: { atMost: 2 },
    large: true,
    async measure() {
      const server = await startWarm('tickstream');
      const [large, usual] = [await cpuOf(server, 20, TRIAL), await cpuOf(server, 2, TRIAL)];
      await server.close();
      const costs = { '16 clients': usual, '160 clients': large };
      return { figure: large / usual, costs, unit: UNIT };
    },
  },
];
