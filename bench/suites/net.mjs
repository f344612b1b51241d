import { growth } from '../harness/growth.mjs';
import { race } from '../harness/race.mjs';
import { clockError } from '../workloads/clocks.mjs';
import { idleUploadBytes, unevenFramesOnTcp } from '../workloads/links.mjs';
import { bufferFrames, FRAMES, geckosFrames } from '../workloads/net.mjs';

const DRAWN = 1000;

/** @type {import('../harness/suites.mjs').Benchmark[]} */
export default [
  {
    id: 'net.interpolateVsGeckos',
    target: { atLeast: 30 },
    async measure() {
      const costs = await race(
        { tickstream: bufferFrames(DRAWN), geckos: geckosFrames(DRAWN) },
        { rounds: 11, operations: FRAMES },
      );
      return { figure: costs.geckos / costs.tickstream, costs, unit: 'ns a frame' };
    },
  },
  clockError,
  idleUploadBytes,
  unevenFramesOnTcp,
  growth({
    id: 'net.interpolateGrowth',
    size: DRAWN,
    items: 'entities',
    unit: 'ns an entity',
    repeats: FRAMES,
    ours: bufferFrames,
    expected: (count) => geckosFrames(count)(),
  }),
];
