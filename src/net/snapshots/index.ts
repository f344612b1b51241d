// A snapshot's contents: one tick of a game, as plain data that a seat may see. A room makes
// snapshots with a `Viewpoint`, and a client loads them with `readView`. Start at
// client-snapshot.ts.

export {
  ClientSnapshot,
  readView,
  requirePlainState,
  returnsIn,
  Viewpoint,
  wholeView,
} from './client-snapshot';
export type { Return } from './return-tracker';
