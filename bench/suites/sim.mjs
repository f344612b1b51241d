import { growth } from '../harness/growth.mjs';
import { race } from '../harness/race.mjs';
import { bigIntProducts, createFactors, fixedProducts } from '../workloads/fixed.mjs';
import { bytesHeld, oldestSave, ourSaves, rfdcSaves, TICKS } from '../workloads/plain-state.mjs';
import { CYCLES, rowCopies, tableSaves } from '../workloads/table-saves.mjs';

const ENTITIES = 1000;
const ROWS = 10_000;
const PRODUCTS = 100_000;

/** @type {import('../harness/suites.mjs').Benchmark[]} */
export default [
  {
    id: 'sim.plainVsRfdc',
    target: { atLeast: 2 },
    async measure() {
      const duel = (sides, rounds) => race(sides, { rounds, operations: TICKS });
      const history = { kept: TICKS };
      const costs = {
        ...(await duel({ tickstream: ourSaves(ENTITIES), rfdc: rfdcSaves(ENTITIES) }, 41)),
        ...(await duel(
          { 'tickstream, each state read': ourSaves(ENTITIES, { isRead: true }) },
          11,
        )),
        ...(await duel(
          {
            'tickstream, 120 kept': ourSaves(ENTITIES, history),
            'rfdc, 120 kept': rfdcSaves(ENTITIES, history),
          },
          11,
        )),
      };
      return { figure: costs.rfdc / costs.tickstream, costs, unit: 'ns a step and save' };
    },
  },
  {
    id: 'sim.plainBytesPerEntity',
    target: { atMost: 10_000 },
    nodeOptions: ['--expose-gc'],
    async measure() {
      const costs = {
        'all moving': (await bytesHeld(ENTITIES)) / ENTITIES,
        'and one replaced in each tick': (await bytesHeld(ENTITIES, true)) / ENTITIES,
      };
      return { figure: costs['all moving'], costs, unit: 'bytes an entity' };
    },
  },
  {
    id: 'sim.tableOverMemcpy',
    target: { atMost: 2 },
    async measure() {
      const timed = (round) => Object.assign(() => round().result, { round });
      const costs = await race(
        { tickstream: timed(tableSaves(ROWS)), 'two copies': timed(rowCopies(ROWS)) },
        {
          rounds: 41,
          operations: CYCLES,
          expected: { tickstream: CYCLES, 'two copies': CYCLES },
          meter: async ({ round }) => round(),
        },
      );
      const unit = 'ns a save and load';
      return { figure: costs.tickstream / costs['two copies'], costs, unit };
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
    id: 'sim.plainGrowth',
    size: ENTITIES,
    items: 'entities',
    unit: 'ns an entity and tick',
    repeats: TICKS,
    ours: ourSaves,
    expected: oldestSave,
  }),
];
