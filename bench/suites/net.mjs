import { growth } from '../harness/growth.mjs';
import { race } from '../harness/race.mjs';
import { clockError } from '../workloads/clocks.mjs';
import { idleUploadBytes, unevenFramesOnTcp } from '../workloads/links.mjs';
import { bufferFrames, FRAMES, geckosFrames, snapshotBytes } from '../workloads/net.mjs';

const DRAWN = 1000;
const SENT = 100;

/** @type {import('../harness/suites.mjs').Benchmark[]} */
export default [
  {
    id: 'net.interpolateVsGeckos',
    target: { atLeast: 10 },
    async measure() {
      const costs = await race(
        { tickstream: bufferFrames(DRAWN), geckos: geckosFrames(DRAWN) },
        { rounds: 11, operations: FRAMES },
      );
      return { figure: costs.geckos / costs.tickstream, costs, unit: 'ns a frame' };
    },
  },
  {
    id: 'net.bytesOverJson',
    target: { atMost: 0.1 },
    async measure() {
      const costs = snapshotBytes(SENT);
      return { figure: costs.tickstream / costs.JSON, costs, unit: 'bytes a snapshot' };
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
  {
    id: 'net.bytesGrowth',
    target: { atMost: 2 },
    large: true,
    async measure() {
      const [usual, large] = [SENT, SENT * 10].map(
        (count) => snapshotBytes(count).tickstream / count,
      );
      const costs = { '100 entities': usual, '1,000 entities': large };
      return { figure: large / usual, costs, unit: 'bytes an entity' };
    },
  },
];
