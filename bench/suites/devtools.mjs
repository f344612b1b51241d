import { createLoop } from 'tickstream';
import { createProfiler, frameStats, spikes } from 'tickstream/devtools';
import { manualClock } from 'tickstream/testing';
import { median, race } from '../harness/race.mjs';
import { openArcade } from '../workloads/arcade.mjs';
import { createSprings } from '../workloads/springs.mjs';

const SLOTS = 100;
const FRAMES = 500;
const ARCADE_TICKS = 1800;
const ARCADE_ROUNDS = 101;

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
  {
    id: 'devtools.hiddenOverBareTick',
    target: { atMost: 1.05 },
    async measure() {
      const arcade = await openArcade();
      /** The page times each round, so that the trip to it is left out. */
      const costsOf = { tools: [], bare: [] };
      let cost;
      const contender = (name) => async () => {
        const round = await arcade.play({ ticks: ARCADE_TICKS, hasTools: name === 'tools' });
        costsOf[name].push((cost = round.cost));
        return round.result;
      };
      const costs = await race(
        { tools: contender('tools'), bare: contender('bare') },
        {
          rounds: ARCADE_ROUNDS,
          operations: ARCADE_TICKS,
          meter: async (run) => ({ result: await run(), cost }),
        },
      );
      await arcade.close();
      // A shared machine's speed drifts by far more than the difference, so neighbours are compared.
      const [tools, bare] = [costsOf.tools, costsOf.bare].map((all) => all.slice(-ARCADE_ROUNDS));
      const figure = median(tools.map((each, round) => each / bare[round]));
      return { figure, costs, unit: 'ns a tick' };
    },
  },
];
