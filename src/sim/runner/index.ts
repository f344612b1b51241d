// Steps, saves and loads a game, with no loop. Every driver runs its game through a
// `SimulationRunner`, so start in simulation-runner.ts. Users see it as the `Runner` of runner.ts.
// find-difference.ts locates a desync in two snapshots.

export { settingsForClients, WITHHELD_SETTINGS } from './client-settings';
export { createRunner, type RunnerOptions } from './create-runner';
export {
  contentsOf,
  describeSide,
  type Difference,
  findDifference,
  findRulesDifference,
  listSnapshotDifferences,
} from './find-difference';
export { revealFields } from './reveal-fields';
export type { Runner, Snapshot } from './runner';
export { RunnerSnapshot, SimulationRunner, type TickMeta } from './simulation-runner';
export { composeTickInput, type RunnerStepOptions } from './step-options';
