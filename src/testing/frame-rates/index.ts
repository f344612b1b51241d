// Checks that a game's ticks have the same results at any frame rate. Start at
// check-frame-rates.ts, which records one run for each frame plan and compares the runs. The
// check of order shares this one's arguments and runs.

export {
  type FrameRateOptions,
  type FrameRateReport,
  readCheck,
  reportOf,
  requireResults,
  UNREPEATABLE_HINT,
} from './check';
export { checkFrameRates } from './check-frame-rates';
export { compareRuns, type Divergence, showDivergence } from './compare-runs';
export { closestPlan, evenPlan, type RunPlan } from './frame-plans';
export { type CheckSetup, recordRun, type Result, type Run, type RunProbe } from './record-run';
