import { startServer } from '../workloads/server.mjs';
import { overBareWs } from '../workloads/server-bare.mjs';
import { overColyseus, overWs } from '../workloads/server-hosts.mjs';

const STRIDE = 25;
const TRIALS = 6;
/** In milliseconds. A room that has been left lingers for one second. */
const TRIAL = { settle: 1500, watch: 4500 };
const WARM_UP = { settle: 5000, watch: 0 };
/** A trial counts only if this share of its inputs, snapshots and shots really happened. */
const PLAYED = 0.97;

async function clientsHeld(serve) {
  const server = await startServer(serve);
  await server.measure(STRIDE, WARM_UP);

  // The rooms grow by strides until they are too many, and then the gap is halved.
  let [held, tooMany, rooms] = [0, Infinity, STRIDE];
  const costs = {};
  let figure = 0;
  for (let count = 0; count < TRIALS && rooms > held; count++) {
    const { clients, p99, cpu, played } = await server.measure(rooms, TRIAL);
    if (p99 < server.step && played >= PLAYED) [held, figure] = [rooms, clients];
    else tooMany = rooms;
    rooms = Math.floor(tooMany === Infinity ? held + STRIDE : (held + tooMany) / 2);

    const share = `${Math.floor(100 * played)}% played`;
    costs[`${clients} clients, ${share}, ${Math.round(cpu)} µs of CPU a client a second`] = p99;
  }
  await server.close();
  return { figure, costs, unit: 'ms late at p99' };
}

/** @type {import('../harness/suites.mjs').Benchmark[]} */
export default [
  { id: 'server.clientsHeld', target: { atLeast: 400 }, measure: () => clientsHeld(overWs) },
  {
    id: 'server.clientsHeldOnColyseus',
    target: { atLeast: 400 },
    large: true,
    measure: () => clientsHeld(overColyseus),
  },
  {
    id: 'server.clientsHeldByBareWs',
    target: { atLeast: 400 },
    large: true,
    measure: () => clientsHeld(overBareWs),
  },
  {
    id: 'server.growth',
    target: { atMost: 2 },
    large: true,
    async measure() {
      const server = await startServer(overWs);
      await server.measure(20, WARM_UP);
      const large = await server.measure(20, TRIAL);
      const usual = await server.measure(2, TRIAL);
      await server.close();
      if (Math.min(usual.played, large.played) < PLAYED) throw new Error('too little was played');
      const costs = { '16 clients': usual.cpu, '160 clients': large.cpu };
      return { figure: large.cpu / usual.cpu, costs, unit: 'µs of CPU a client a second' };
    },
  },
];
