// Rollback between peers. Every peer runs the whole game in a `SyncLayer`, which guesses missing
// inputs and runs ticks again when a guess was wrong. Guests send their inputs to the host, whose
// queues are the match's only record. Start at `onTick` in rollback.ts. A late input takes effect
// in `correct`, in sync-layer.ts.
//
//     RollbackGuest                           RollbackHost, with a RemotePeer for each guest
//       ── report: its inputs, and acks ────▶
//       ◀── update: all inputs, checksums ───     or `repeat`, either way, if no input has changed
//
// A guest that has desynced, or is too far behind, fetches a snapshot (resync.ts):
//
//       ── report with a `need` ────────────▶
//       ◀── update with an `offer` ──────────
//       ── chunkRequest ────────────────────▶
//       ◀── chunk, chunk, ... ───────────────     the snapshot, and the guest's events up to it
//       ── desync: what differed ───────────▶     repeated until `desyncHeard` comes back
//
// A guest's commands go through the session's channel. The host's `CommandIntake` puts each into
// the sender's input for a tick, so updates bring it to every peer. A spectator is a guest without
// a seat. `SpectatorFeed` decides which confirmed ticks it may see.
//
// When the host leaves:
//
//       ◀── finalEvents, goodbye ────────────
export type { Desync, DesyncDifference } from './desync';
export { MAX_PEERS } from './peer-protocol';
export type { PeerStatus } from './peer-role';
export { type PeerMatch, type PeerStats, rollback } from './rollback';
export type { Peers, RollbackOptions } from './rollback-settings';
