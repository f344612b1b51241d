export { meetPeers } from './meet-peers';
export type { IceServer, Meeting, MeetPeersOptions } from './meeting';
export {
  fromServer,
  HOST_GRACE_MS,
  isTicket,
  MEET,
  type PeerMessage,
  type ServerMessage,
  toServer,
  type Via,
} from './signaling-protocol';
