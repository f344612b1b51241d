export { checkFrameRates, type FrameRateOptions, type FrameRateReport } from './frame-rates';
export { type InputScript, inputScript, type ManualClock, manualClock } from './harness';
export { type MarbleContext, type MarbleOptions, marbles } from './marbles';
export {
  type Conditions,
  createNetwork,
  type Network,
  type NetworkOptions,
  type Route,
} from './network';
