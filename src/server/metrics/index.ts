export { ServerMetrics, type ConnectionInfo } from './server-metrics';
export type { Monitored, Refusal, ServerStats, SlowRoom } from './stats';
