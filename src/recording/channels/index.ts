// The names under which a game shows things to a recorder: `recorded` for what comes in, and
// `traced` for what goes out. Start at channels.ts, where recorders and players attach to a loop.

export {
  type Boundary,
  channelsOf,
  runInSource,
  type RecordingBoundary,
  type TraceListener,
} from './channels';
export { recorded, recordedValue } from './recorded';
export { runningPhase } from './running-phase';
export { SharedInput } from './shared-input';
export { markSourceSubscriber } from './sources';
export { speedOf, SpeedWatch } from './speed-watch';
export { traced } from './traced';
