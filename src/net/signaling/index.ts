// The peer's end of signalling, by which peers find each other for `rollback`. Start at
// meet-peers.ts. The server's end is in server/signaling. Users see a lobby as a "meeting".
//
// The first peer in a lobby is its host, and keeps its socket. Each later peer gets a ticket, and
// opens a new socket with that ticket for each connection to the host. A spectator is a guest whose
// hello says so. It has a place of its own, and opens no lobby.
//
//     guest                       server                       host
//                                   ◀── hello ───────────────────
//                                   ── hosting { ticket } ──────▶
//       ── hello ───────────────────▶
//       ◀── invited { ticket } ──────    the server closes this socket
//       ── hello { ticket } ────────▶── came ───────────────────▶
//
// The guest and the host then negotiate a route, in signals that the server forwards unread
// (peer-link.ts). The guest chooses the relay if the host declines, or no channel opens in time.
//
//       ── offer ───────────────────────────────────────────────▶
//       ◀── answer, or decline ──────────────────────────────────
//       ◀── candidate ──────────────────────────────────────────▶
//       ── choose { direct or relay } ──────────────────────────▶
//       ◀── accept ──────────────────────────────────────────────
//       ◀── data ───────────────────────────────────────────────▶    only on the relay
export { meetPeers } from './meet-peers';
export type { IceServer, Meeting, MeetPeersOptions } from './meeting';
export {
  fromServer,
  HOST_GRACE_MS,
  MEET,
  type PeerMessage,
  type ServerMessage,
  TICKET,
  toServer,
  type Via,
} from './signaling-protocol';
