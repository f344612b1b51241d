// Shared by both halves of the Colyseus adapter: the members of Colyseus that they use
// (colyseus-like.ts), and the room's messages that they read in passing (room-messages.ts).
export {
  bufferedIn,
  CHANNEL,
  type ClientLike,
  type ColyseusRoomLike,
  type ColyseusSdkLike,
  type ColyseusSdkRoomLike,
  userOf,
} from './colyseus-like';
export { isEndOfMatch, welcomeIn } from './room-messages';
