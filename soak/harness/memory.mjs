import { setImmediate } from 'node:timers/promises';
import { getHeapCodeStatistics } from 'node:v8';

/**
 * In bytes.
 *
 * @typedef {object} Memory
 * @property {number} heap - Without compiled code, which V8 goes on making and dropping for hours.
 * @property {number} external - Array buffers and WebAssembly memories, for the most part.
 * @property {number} rss - All that the process holds, with its workers' heaps.
 */

/** How much each kind may grow after the warm-up. */
export const BOUNDS = { heap: 400_000, external: 64_000 };

export async function collectGarbage() {
  // Buffers and handles are freed in the turn after the collection that finds them dead.
  for (let pass = 0; pass < 3; pass++) {
    await setImmediate();
    globalThis.gc();
  }
}

/**
 * @param {() => number} countShared - The bytes of shared memory, which count as external.
 * @returns {Promise<Memory>}
 */
export async function readMemory(countShared) {
  await collectGarbage();
  const { heapUsed, external, rss } = process.memoryUsage();
  const code = getHeapCodeStatistics();
  const heap = heapUsed - code.code_and_metadata_size - code.bytecode_and_metadata_size;
  return { heap, external: external + countShared(), rss };
}

/** How far the least-squares line through evenly spaced readings rises, from first to last. */
export function riseOf(readings) {
  const span = readings.length - 1;
  let [covariance, variance] = [0, 0];
  readings.forEach((reading, index) => {
    const offset = index - span / 2;
    covariance += offset * reading;
    variance += offset * offset;
  });
  return (span * covariance) / variance;
}
