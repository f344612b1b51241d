import { isDeepStrictEqual } from 'node:util';
import { growth } from '../harness/growth.mjs';
import { race } from '../harness/race.mjs';
import { playOffline } from '../workloads/flock.mjs';
import { asPlainData, asTable, playRollback } from '../workloads/rollback.mjs';
import {
  OneBuffer,
  playRollbackNetcode,
  SerializedObjects,
} from '../workloads/rollback-netcode.mjs';

/** Each player changes direction twelve times a second. */
const DUEL = { count: 1000, ticks: 600, latency: 4, hold: 5 };
/** Every guess is wrong, and is found out as late as the default window allows. */
const WORST = { count: 10_000, ticks: 1200, latency: 8, hold: 1 };
const WARM_UP_TICKS = 240;
const SHORT = { ...WORST, ticks: 60 };

/** @type {import('../harness/suites.mjs').Benchmark[]} */
export default [
  {
    id: 'rollback.vsRollbackNetcode',
    target: { atLeast: 2 },
    async measure() {
      const [table, plain] = [asTable(DUEL.count), asPlainData(DUEL.count)];
      const contenders = {
        tickstream: () => playRollback(table, DUEL),
        'tickstream, plain data': () => playRollback(plain, DUEL),
        'rollback-netcode': () => playRollbackNetcode(SerializedObjects, DUEL),
        'rollback-netcode, one buffer': () => playRollbackNetcode(OneBuffer, DUEL),
      };
      const result = playOffline(DUEL);
      const expected = Object.fromEntries(Object.keys(contenders).map((name) => [name, result]));
      const costs = await race(contenders, { rounds: 7, operations: 2 * DUEL.ticks, expected });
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
