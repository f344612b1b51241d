// Tools for testing a game in virtual time: a manual clock and scripted input (harness/), marble
// diagrams (marbles/), checks of frame rates (frame-rates/) and of order (order/), a player of
// recordings (playback/), a writer of tests from recordings (test-writer/) and a simulated network (network/).

export { RecordingError } from '../recording/format';
export { checkFrameRates, type FrameRateOptions, type FrameRateReport } from './frame-rates';
export { type InputScript, inputScript, type ManualClock, manualClock } from './harness';
export {
  type AfterRecording,
  type MarbleContext,
  type MarbleMatchOptions,
  type MarbleOptions,
  marbles,
} from './marbles';
export {
  type Conditions,
  createNetwork,
  type Network,
  type NetworkOptions,
  type Route,
} from './network';
export { checkOrder } from './order';
export { type PlayOptions, playRecording } from './playback';
export { type GameImport, writeTest, type WriteTestOptions } from './test-writer';
