export {
  checkFrameRates,
  type FrameRateOptions,
  type FrameRateReport,
} from './frame-rates/check-frame-rates';
export { type InputScript, inputScript } from './harness/input-script';
export { type ManualClock, manualClock } from './harness/manual-clock';
export { type MarbleContext, type MarbleOptions, marbles } from './marbles/marbles';
export { createNetwork } from './network/network';
export type { Conditions, Network, NetworkOptions, Route } from './network/network-types';
