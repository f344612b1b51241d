// A snapshot's contents: one tick of a game, as plain data that a seat may see. A room makes
// snapshots with a `Viewpoint`, and a client loads them with `readView`. Start at
// client-snapshot.ts.

export {
  ClientSnapshot,
  inputsIn,
  readView,
  requirePlainState,
  returnsIn,
  type Viewer,
  Viewpoint,
  wholeView,
} from './client-snapshot';
export { LatestStates } from './latest-states';
export { OwnCommands } from './private-cells';
export type { Return } from './return-tracker';
export type { KnownInput } from './revealed-inputs';
