export { ServerMetrics, type Visitor } from './server-metrics';
export type { Monitored, Refusal, ServerStats, SlowRoom } from './stats';
