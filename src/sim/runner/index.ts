export {
  contentsOf,
  type Difference,
  findDifference,
  findSnapshotDifference,
  showSide,
} from './find-difference';
export { createRunner, RunnerSnapshot, SimulationRunner } from './runner';
export type { Runner, RunnerOptions, Snapshot } from './runner-types';
