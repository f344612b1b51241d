// A snapshot's contents: one tick of a game, as plain data that a seat may see. A room makes
// snapshots with a `Viewpoint`, and a client loads them with `readView`. Start at
// viewpoint.ts.
//
// The collections that a game lists in `replicate` travel beside that data, as items:
//
//     room     item-sender ─ item-scheduler ─ item-writer      what fits the link, and its bytes
//     client   item-reader ─ item-tracker                      where to draw an item that waits

export {
  ClientSnapshot,
  inputsIn,
  readView,
  requirePlainState,
  returnsIn,
  wholeView,
} from './client-snapshot';
export { readItems, type ReceivedItems } from './item-reader';
export { ItemSender } from './item-sender';
export { ItemTracker, type TrackedItems } from './item-tracker';
export type { SentItems } from './item-writer';
export { JumpWatch } from './jump-watch';
export { LatestStates } from './latest-states';
export { OwnCommands } from './private-cells';
export type { Return } from './return-tracker';
export type { KnownInput } from './revealed-inputs';
export { RoomItems } from './room-items';
export { type Viewer, Viewpoint } from './viewpoint';
