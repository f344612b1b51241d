import { allocation, ALLOCATION_OPTIONS } from '../harness/allocation.mjs';
import { bundleSize } from '../harness/bundle-size.mjs';
import { growth } from '../harness/growth.mjs';
import { race } from '../harness/race.mjs';
import { directedLoop, handLoop, mainloopLoop, STEP, tickstreamLoop } from '../workloads/loops.mjs';
import { createSprings } from '../workloads/springs.mjs';

const FRAMES = 10_000;
const ROUNDS = { rounds: 41, operations: FRAMES };

/** A round resets the springs and gives the loop `FRAMES` readings, a step apart. */
function play(makeLoop, systemCount) {
  const springs = createSprings(systemCount);
  const read = makeLoop(springs.systems);
  let frames = 0;
  void read(0);

  if (makeLoop === directedLoop) {
    // Its promises settle between frames, as they would in a page, instead of piling up.
    return async () => {
      springs.reset();
      for (let i = 0; i < FRAMES; i++) await read(++frames * STEP);
      return springs.digest();
    };
  }
  return () => {
    springs.reset();
    for (let i = 0; i < FRAMES; i++) read(++frames * STEP);
    return springs.digest();
  };
}

/** @type {import('../harness/suites.mjs').Benchmark[]} */
export default [
  {
    id: 'loop.overHandLoop',
    target: { atMost: 2.2 },
    async measure() {
      const costs = await race(
        {
          tickstream: play(tickstreamLoop, 100),
          'by hand': play(handLoop, 100),
          'mainloop.js': play(mainloopLoop, 100),
          directed: play(directedLoop, 100),
        },
        ROUNDS,
      );
      return { figure: costs.tickstream / costs['by hand'], costs, unit: 'ns a frame' };
    },
  },
  {
    id: 'loop.bytesPerFrame',
    target: { atMost: 1024 },
    nodeOptions: ALLOCATION_OPTIONS,
    async measure() {
      const costs = await race(
        { tickstream: play(tickstreamLoop, 100), 'by hand': play(handLoop, 100) },
        { ...ROUNDS, rounds: 11, meter: allocation },
      );
      return { figure: costs.tickstream, costs, unit: 'bytes a frame' };
    },
  },
  {
    id: 'loop.gzipBytes',
    target: { atMost: 9000 },
    async measure() {
      const costs = await bundleSize('tickstream', ['createLoop', 'interpolate']);
      return { figure: costs.gzipped, costs, unit: 'bytes' };
    },
  },
  growth({
    id: 'loop.growth',
    size: 100,
    items: 'systems',
    unit: 'ns a system',
    repeats: FRAMES,
    ours: (count) => play(tickstreamLoop, count),
    expected: (count) => play(handLoop, count)(),
  }),
];
