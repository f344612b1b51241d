import { startServer } from '../workloads/server.mjs';

const STRIDE = 25;
const TRIALS = 6;
/** In milliseconds. A room that has been left lingers for one second. */
const TRIAL = { settle: 1500, watch: 4500 };
const WARM_UP = { settle: 5000, watch: 0 };
/** A trial counts only if this share of its inputs, snapshots and shots really happened. */
const PLAYED = 0.97;

/** @type {import('../harness/suites.mjs').Benchmark[]} */
export default [
  {
    id: 'server.clientsHeld',
    target: { atLeast: 400 },
    async measure() {
      const server = await startServer();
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
        const time = `${Math.round(cpu.user + cpu.system)} µs of CPU a client a second`;
        costs[`${clients} clients, ${share}, ${time}`] = p99;
      }
      await server.close();
      return { figure, costs, unit: 'ms late at p99' };
    },
  },
];
