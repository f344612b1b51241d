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
