// A server's `stats$` and `refusal$`. stats.ts has the reports, and server-metrics.ts measures
// them.
export { type ConnectionInfo, ServerMetrics } from './server-metrics';
export type { Monitored, Refusal, ServerStats, SlowRoom } from './stats';
