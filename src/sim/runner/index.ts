// Steps, saves and loads a game, with no loop. Every driver runs its game through a
// `SimulationRunner`, so start in runner.ts. find-difference.ts locates a desync in two snapshots.

export { settingsForClients, WITHHELD_SETTINGS } from './client-settings';
export {
  contentsOf,
  describeSide,
  type Difference,
  findDifference,
  findRulesDifference,
  listSnapshotDifferences,
} from './find-difference';
export {
  createRunner,
  type Runner,
  type RunnerOptions,
  RunnerSnapshot,
  SimulationRunner,
  type Snapshot,
  type TickMeta,
} from './runner';
export { composeTickInput, type RunnerStepOptions } from './step-options';
