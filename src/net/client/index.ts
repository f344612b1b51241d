export { predict } from './predict';
export type {
  Client,
  ClientStats,
  ClientStatus,
  Misprediction,
  PredictOptions,
} from './predict-types';
