export { checkFrameRates, type FrameRateOptions, type FrameRateReport } from './check-frame-rates';
export { type InputScript, inputScript } from './input-script';
export { type ManualClock, manualClock } from './manual-clock';
export { type MarbleContext, type MarbleOptions, marbles } from './marbles';
export { createNetwork } from './network';
export type { Conditions, Network, NetworkOptions, Route } from './network-types';
