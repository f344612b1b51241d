// Measures one benchmark. To profile it, run this file by hand:
//
//     node --cpu-prof bench/harness/child.mjs loop loop.overHandLoop
import { loadSuite } from './suites.mjs';

const [suite, id] = process.argv.slice(2);
const benchmark = (await loadSuite(suite)).find((candidate) => candidate.id === id);
if (!benchmark) throw new Error(`the suite "${suite}" has no benchmark "${id}"`);

const measurement = await benchmark.measure();
if (process.send) process.send(measurement, () => process.exit());
else console.log(measurement);
