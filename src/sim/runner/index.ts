export {
  contentsOf,
  type Difference,
  findDifference,
  findSnapshotDifference,
  showSide,
} from './find-difference';
export {
  createRunner,
  type Runner,
  type RunnerOptions,
  RunnerSnapshot,
  SimulationRunner,
  type Snapshot,
} from './runner';
