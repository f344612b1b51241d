import { GCProfiler, getHeapStatistics } from 'node:v8';

/** Flags for a process that uses `allocation`: a young generation that holds a whole round. */
export const ALLOCATION_OPTIONS = [
  '--expose-gc',
  '--min-semi-space-size=128',
  '--max-semi-space-size=128',
];

/** A meter for `race`: the bytes that a synchronous round allocates on the JavaScript heap. */
export async function allocation(run) {
  globalThis.gc({ type: 'minor' });
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  const result = run();
  const after = getHeapStatistics().used_heap_size;
  if (profiler.stop().statistics.length) {
    throw new Error('a collection ran during the round, so the growth of the heap misses garbage');
  }
  return { cost: after - before, result };
}
