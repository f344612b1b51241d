import { once } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { Worker } from 'node:worker_threads';
import { growth } from '../harness/growth.mjs';
import { race } from '../harness/race.mjs';
import { playOffline } from '../workloads/flock.mjs';
import { asTable, playRollback } from '../workloads/rollback.mjs';

/** Each player changes direction twelve times a second. */
const DUEL = { count: 1000, ticks: 600, latency: 4, hold: 5 };
/** Every guess is wrong, and is found out as late as the default window allows. */
const WORST = { count: 10_000, ticks: 1200, latency: 8, hold: 1 };
const WARM_UP_TICKS = 240;
const SHORT = { ...WORST, ticks: 30 };

/** Network code runs once a tick, so the JIT needs some thousands of ticks to get to it. */
const WARM_UP_MS = 3000;

/** A contender that plays the duel on a thread of its own, warmed up. */
async function inWorker(form) {
  const url = new URL('../workloads/rollback-worker.mjs', import.meta.url);
  const worker = new Worker(url, { workerData: { form, match: DUEL } });
  const play = async () => {
    worker.ref();
    worker.postMessage('play');
    const [result] = await once(worker, 'message');
    worker.unref();
    return result;
  };
  for (const end = performance.now() + WARM_UP_MS; performance.now() < end;) await play();
  return play;
}

function duel(rounds, contenders) {
  const result = playOffline(DUEL);
  const expected = Object.fromEntries(Object.keys(contenders).map((name) => [name, result]));
  return race(contenders, { rounds, operations: 2 * DUEL.ticks, expected });
}

/** @type {import('../harness/suites.mjs').Benchmark[]} */
export default [
  {
    id: 'rollback.vsRollbackNetcode',
    target: { atLeast: 2 },
    async measure() {
      const costs = {
        ...(await duel(31, {
          tickstream: await inWorker('table'),
          'rollback-netcode': await inWorker('objects'),
          'rollback-netcode, one buffer': await inWorker('buffer'),
        })),
        // Apart, since one round of it takes as long as twenty of the others'.
        ...(await duel(3, { 'tickstream, plain data': await inWorker('plain') })),
      };
      const unit = "ns a peer's tick";
      return { figure: costs['rollback-netcode'] / costs.tickstream, costs, unit };
    },
  },
  {
    id: 'rollback.worstFrameMs',
    target: { atMost: 8 },
    async measure() {
      const table = asTable(WORST.count, { pose: true });
      playRollback(table, { ...WORST, ticks: WARM_UP_TICKS });
      const frames = [];
      const result = playRollback(table, WORST, (time, depth) => {
        if (depth === WORST.latency) frames.push(time);
      });
      if (!isDeepStrictEqual(result, playOffline(WORST))) throw new Error('the states are wrong');
      // With fewer, the frames that take a checksum might not be among them.
      if (frames.length < 0.95 * 2 * WORST.ticks) {
        throw new Error(`only ${frames.length} frames rolled back ${WORST.latency} ticks`);
      }
      frames.sort((a, b) => a - b);
      const at = (share) => frames[Math.ceil(share * frames.length) - 1];
      return { figure: at(0.99), costs: { p50: at(0.5), p99: at(0.99) }, unit: 'ms a frame' };
    },
  },
  growth({
    id: 'rollback.frameGrowth',
    size: WORST.count,
    items: 'entities',
    unit: 'ns an entity a frame',
    repeats: 2 * SHORT.ticks,
    ours(count) {
      const table = asTable(count, { pose: true });
      return () => playRollback(table, { ...SHORT, count });
    },
    expected: (count) => playOffline({ ...SHORT, count }),
  }),
];
