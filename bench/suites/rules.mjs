import { growth } from '../harness/growth.mjs';
import { race } from '../harness/race.mjs';
import { createRollback, inSimulation, onPlainLoop, PIPELINES } from '../workloads/rules.mjs';

const TICKS = 8000;
const ROLLBACK_TICKS = 8;
const ROLLBACKS = TICKS / ROLLBACK_TICKS;

/** @type {import('../harness/suites.mjs').Benchmark[]} */
export default [
  {
    id: 'rules.overStockRx',
    target: { atMost: 1.5 },
    async measure() {
      const costs = await race(
        { tickstream: inSimulation(TICKS), rxjs: onPlainLoop(TICKS) },
        { rounds: 21, operations: TICKS },
      );
      return { figure: costs.tickstream / costs.rxjs, costs, unit: 'ns a tick' };
    },
  },
  {
    id: 'rules.rollbackOverTicks',
    target: { atMost: 4 },
    async measure() {
      const { rollBack, expected } = createRollback(ROLLBACK_TICKS);
      const rollback = () => Array.from({ length: ROLLBACKS }, rollBack).at(-1);
      const costs = await race(
        { rollback, 'bare ticks': inSimulation(TICKS) },
        {
          rounds: 11,
          operations: ROLLBACKS,
          expected: { rollback: expected, 'bare ticks': onPlainLoop(TICKS)() },
        },
      );
      return { figure: costs.rollback / costs['bare ticks'], costs, unit: 'ns for 8 ticks' };
    },
  },
  growth({
    id: 'rules.tickGrowth',
    size: PIPELINES,
    items: 'pipelines',
    unit: 'ns a pipeline and tick',
    repeats: TICKS,
    ours: (count) => inSimulation(TICKS, count),
    expected: (count) => onPlainLoop(TICKS, count)(),
  }),
];
