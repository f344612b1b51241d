// Shared by both halves of the Colyseus adapter: the members of Colyseus that they use
// (colyseus-like.ts), and the room's messages that they read in passing (room-messages.ts).
export {
  bufferedIn,
  CHANNEL,
  type ClientLike,
  type ColyseusRoomLike,
  type ColyseusSdkLike,
  type ColyseusSdkRoomLike,
  type MatchMakerLike,
  profileOf,
  userOf,
} from './colyseus-like';
export { type Purpose, purposeOf } from './purpose';
export { isEndOfMatch, isPlayersHello, isRestart, welcomeIn } from './room-messages';
