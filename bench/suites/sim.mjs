import { growth } from '../harness/growth.mjs';
import { race } from '../harness/race.mjs';
import { bigIntProducts, createFactors, fixedProducts } from '../workloads/fixed.mjs';
import { clonedSnapshots, CYCLES, tableSnapshots, undone } from '../workloads/snapshots.mjs';

const ENTITIES = 10_000;
const PRODUCTS = 100_000;

/** @type {import('../harness/suites.mjs').Benchmark[]} */
export default [
  {
    id: 'sim.snapshotVsStructuredClone',
    target: { atLeast: 500 },
    async measure() {
      const result = undone(ENTITIES);
      const costs = await race(
        { tickstream: tableSnapshots(ENTITIES), structuredClone: clonedSnapshots(ENTITIES) },
        {
          rounds: 11,
          operations: CYCLES,
          expected: { tickstream: result, structuredClone: result },
        },
      );
      const unit = 'ns a save, checksum and load';
      return { figure: costs.structuredClone / costs.tickstream, costs, unit };
    },
  },
  {
    id: 'sim.fixedMulVsBigInt',
    target: { atLeast: 20 },
    async measure() {
      const factors = createFactors(PRODUCTS);
      const costs = await race(
        { tickstream: fixedProducts(factors), BigInt: bigIntProducts(factors) },
        { rounds: 41, operations: PRODUCTS },
      );
      return { figure: costs.BigInt / costs.tickstream, costs, unit: 'ns a product' };
    },
  },
  growth({
    id: 'sim.snapshotGrowth',
    size: ENTITIES,
    items: 'entities',
    unit: 'ns an entity',
    repeats: CYCLES,
    ours: tableSnapshots,
    expected: undone,
  }),
];
