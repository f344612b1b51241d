import { fork } from 'node:child_process';
import { once } from 'node:events';
import { riseOf } from './memory.mjs';

/** How many milliseconds a process gets to exit, once it has reported. */
const GRACE = 10_000;
const NODE_OPTIONS = [
  '--expose-gc',
  // The space that V8 frees by forgetting idle functions would hide a leak.
  '--no-flush-bytecode',
  // A reading taken while other threads still sweep is off by some 250 kB.
  '--single-threaded-gc',
];

/**
 * @typedef {object} Report
 * @property {string} name
 * @property {number} seconds
 * @property {Record<string, number>} work
 * @property {{ kind: string, first: number, growth: number, bound: number }[]} memory - In bytes.
 * @property {string[]} running - What it left behind.
 * @property {string} [ending] - How its process ended, if not well.
 */

/**
 * Soaks one scenario in a fresh process.
 *
 * @returns {Promise<Report>}
 */
export async function soakApart(name, { quick }) {
  const start = performance.now();
  const child = fork(new URL('child.mjs', import.meta.url), [name, quick ? 'quick' : 'whole'], {
    execArgv: NODE_OPTIONS,
    // Whatever a scenario prints goes to stderr, which keeps stdout for the report.
    stdio: ['ignore', 2, 2, 'ipc'],
  });
  let result = { work: {}, running: [], readings: [], bounds: {} };
  let patience;
  child.once('message', (message) => {
    result = message;
    patience = setTimeout(() => child.kill('SIGKILL'), result.running.length ? 0 : GRACE);
  });
  const [code, signal] = await once(child, 'close');
  clearTimeout(patience);

  const { work, running, readings, bounds } = result;
  const memory = Object.entries(readings.length ? bounds : {}).map(([kind, bound]) => {
    const series = readings.map((reading) => reading[kind]);
    return { kind, first: series[0], growth: riseOf(series), bound };
  });
  const report = { name, seconds: (performance.now() - start) / 1000, work, memory, running };
  if (code === 0 || (child.killed && running.length)) return report;
  if (child.killed) return { ...report, ending: 'did not exit by itself' };
  return { ...report, ending: `failed with ${signal ?? `exit code ${code}`}` };
}
