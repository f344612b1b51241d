import { createLoop } from 'tickstream';
import { createProfiler, frameStats, spikes } from 'tickstream/devtools';
import { manualClock } from 'tickstream/testing';
import { race } from '../harness/race.mjs';
import { createSprings } from '../workloads/springs.mjs';

const SLOTS = 100;
const FRAMES = 500;

/** A round resets the springs and runs `FRAMES` frames of one tick, under `watch`. */
function play(watch) {
  const springs = createSprings(SLOTS);
  const clock = manualClock();
  const loop = createLoop({ clock, step: 16 });
  springs.systems.forEach((system, i) => loop.ticks({ name: `system ${i}` }).subscribe(system));
  watch(loop);
  loop.start();
  return () => {
    springs.reset();
    for (let i = 0; i < FRAMES; i++) clock.advance(16);
    return springs.digest();
  };
}

function watchEverything(loop) {
  createProfiler(loop);
  spikes(loop).subscribe();
  frameStats(loop).subscribe();
}

/** @type {import('../harness/suites.mjs').Benchmark[]} */
export default [
  {
    id: 'devtools.microsPerSlot',
    target: { atMost: 2 },
    async measure() {
      const costs = await race(
        { everything: play(watchEverything), profiler: play(createProfiler), off: play(() => {}) },
        { rounds: 41, operations: FRAMES * SLOTS },
      );
      return { figure: (costs.everything - costs.off) / 1000, costs, unit: 'ns a slot' };
    },
  },
];
