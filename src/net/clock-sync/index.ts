// Clock synchronisation: a guest estimates its host's clock. Start at synced-clock.ts.
//
//     guest                                host
//       ── ping { sent } ───────────────────▶    16 pings 40 ms apart, then one every 500 ms
//       ◀── pong { sent, time } ─────────────    `time` is the host's clock
//
// The host read `time` between the ping's departure and the pong's arrival, so each sample bounds
// the offset between the clocks. The session carries the messages, and this folder does the rest:
//
//     clock-estimator.ts   drops outliers, and restarts when either clock steps
//     clock-fit.ts         takes an offset from the fastest trips, and fits a line to find the drift
//     clock-slew.ts        moves to each new estimate gradually, so that time never goes back
export { SyncedClock, type SyncedTime } from './synced-clock';
