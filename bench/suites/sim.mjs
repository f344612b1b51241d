import { race } from '../harness/race.mjs';
import { bigIntProducts, createFactors, fixedProducts } from '../workloads/fixed.mjs';

const PRODUCTS = 100_000;

/** @type {import('../harness/suites.mjs').Benchmark[]} */
export default [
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
];
