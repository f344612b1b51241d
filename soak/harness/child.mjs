// Soaks one scenario. To see each reading, or to take heap snapshots, run this file by hand:
//
//     node --expose-gc --inspect soak/harness/child.mjs loop
import { BOUNDS, readMemory } from './memory.mjs';
import { watchResources } from './resources.mjs';
import { loadScenario } from './scenarios.mjs';
import { watchSharedMemory } from './shared-memory.mjs';

/** The share of the rounds in which code is compiled and caches fill. */
const WARM_UP = 0.25;
/** How many stretches the rest is cut into, with a reading at both ends of each. */
const STRETCHES = 15;

const [name, size] = process.argv.slice(2);
const countShared = watchSharedMemory();
const scenario = await loadScenario(name);
const listRunning = watchResources();
const run = await scenario.start();
const readings = [];
let round = 0;

async function playUntil(end) {
  while (round < end) await run.play(round++);
}

if (size === 'quick') await playUntil(scenario.quickRounds);
else {
  for (let stretch = 0; stretch <= STRETCHES; stretch++) {
    const share = WARM_UP + ((1 - WARM_UP) * stretch) / STRETCHES;
    await playUntil(Math.round(share * scenario.rounds));
    readings.push(await readMemory(countShared));
  }
}

const work = run.finish();
const running = await listRunning();
const result = { work, running, readings, bounds: { ...BOUNDS, ...scenario.bounds } };

// Nothing here ends the process: that it ends by itself is part of the test.
if (process.send) process.send(result);
else console.log(result);
