// Threads on the web and in Node (platform.ts), and the checks that a worker runs the right script.

export { type Entry, spawnWatched } from './entry-address';
export { checkEntry } from './entry-check';
export {
  coreCount,
  isWorker,
  parentPort,
  type Port,
  portOf,
  watchWorker,
  type WorkerLike,
} from './platform';
export {
  allowOwnPool,
  ENTRY_HINT,
  findMismatch,
  refuseOwnWorker,
  spawnMarked,
} from './worker-entry';
