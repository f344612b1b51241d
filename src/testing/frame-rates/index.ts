export { checkFrameRates, type FrameRateOptions, type FrameRateReport } from './check-frame-rates';
