// Checks that a game's ticks have the same results at any frame rate. Start at
// check-frame-rates.ts, which records one run for each frame plan and compares the runs.

export { checkFrameRates, type FrameRateOptions, type FrameRateReport } from './check-frame-rates';
