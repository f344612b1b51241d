export {
  contentsOf,
  type Difference,
  findDifference,
  findSnapshotDifference,
  showSide,
} from './find-difference';
export { createRunner, RunnerNode, SnapshotNode } from './runner';
export type { Runner, RunnerOptions, Snapshot } from './runner-types';
