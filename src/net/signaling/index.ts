export { meetPeers } from './meet-peers';
export type { IceServer, Meeting, MeetPeersOptions, Via } from './meeting-types';
export {
  fromServer,
  HOST_GRACE_MS,
  isTicket,
  MEET,
  type PeerMessage,
  type ServerMessage,
  toServer,
} from './signaling-protocol';
