// The server's end of signalling: `servePeers` introduces peers and relays their signals unread.
// Start at serve-peers.ts. lobby-registry.ts answers each socket's `hello`, and lobby.ts routes the
// later messages. net/signaling has the peer's end. Users see a lobby as a "meeting".
//
//     guest                       server                       host
//                                   ◀── hello ───────────────────    opens the lobby
//                                   ── hosting { ticket } ──────▶
//       ── hello ───────────────────▶
//       ◀── invited { ticket } ──────
//       ── hello { ticket } ────────▶── came { guest } ─────────▶
//       ── toHost ──────────────────▶── fromGuest { guest } ────▶
//       ◀── fromHost ────────────────◀── toGuest { guest } ──────
//       ◀── (close) ─────────────────◀── drop { guest } ─────────
//       ── (close) ─────────────────▶── went { guest } ─────────▶
//                                   ◀── ping ────────────────────
//                                   ── pong ────────────────────▶
//
// A lobby ends when its host leaves. A host whose socket breaks has `HOST_GRACE_MS` to return with
// its ticket. Every refusal is a `goodbye` with a fault and a reason.
export type { PeerServerLimits } from './lobby-registry';
export { type PeerServer, servePeers, type ServePeersOptions } from './serve-peers';
