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

/** A contender that plays the duel on a thread of its own, warmed up, and times itself. */
async function inWorker(form) {
  const url = new URL('../workloads/rollback-worker.mjs', import.meta.url);
  const worker = new Worker(url, { workerData: { form, match: DUEL } });
  const time = async () => {
    worker.ref();
    worker.postMessage('play');
    const [round] = await once(worker, 'message');
    worker.unref();
    return round;
  };
  for (const end = performance.now() + WARM_UP_MS; performance.now() < end;) await time();
  return Object.assign(async () => (await time()).result, { time });
}

/**
 * Races `tickstream` against `rollback-netcode` in the duel.
 *
 * @param {Record<string, string>} forms - By contender, its form in rollback-worker.mjs.
 */
function duel(id, atLeast, forms) {
  return {
    id,
    target: { atLeast },
    async measure() {
      const result = playOffline(DUEL);
      const [contenders, expected] = [{}, {}];
      for (const [name, form] of Object.entries(forms)) {
        contenders[name] = await inWorker(form);
        expected[name] = result;
      }
      const costs = await race(contenders, {
        rounds: 31,
        operations: 2 * DUEL.ticks,
        expected,
        meter: ({ time }) => time(),
      });
      const unit = "ns a peer's tick";
      return { figure: costs['rollback-netcode'] / costs.tickstream, costs, unit };
    },
  };
}

/** @type {import('../harness/suites.mjs').Benchmark[]} */
export default [
  duel('rollback.vsRollbackNetcode', 1.5, { tickstream: 'table', 'rollback-netcode': 'buffer' }),
  duel('rollback.plainVsRollbackNetcode', 0.7, {
    tickstream: 'plain',
    'rollback-netcode': 'objects',
    'tickstream, with every state read': 'drawn',
  }),
  {
    id: 'rollback.worstFrameMs',
    target: { atMost: 6 },
    async measure() {
      const table = asTable(WORST.count, { pose: true });
      playRollback(table, { ...WORST, ticks: WARM_UP_TICKS });
      const frames = [];
      const { result } = playRollback(table, WORST, (time, depth) => {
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
      return () => playRollback(table, { ...SHORT, count }).result;
    },
    expected: (count) => playOffline({ ...SHORT, count }),
  }),
];
