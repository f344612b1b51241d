export {
  contentsOf,
  describeSide,
  type Difference,
  findDifference,
  findSnapshotDifference,
} from './find-difference';
export {
  createRunner,
  type Runner,
  type RunnerOptions,
  RunnerSnapshot,
  SimulationRunner,
  type Snapshot,
} from './runner';
