// A bundler for browsers is sent straight to connect-colyseus, by `exports` in package.json.
export type { ColyseusRoomLike, ColyseusSdkLike, ColyseusSdkRoomLike } from './sdk/colyseus-like';
export { colyseusRoom } from './room/colyseus-room';
export { connectColyseus } from './client/connect-colyseus';
export type {
  ColyseusConnector,
  ColyseusConnectOptions,
  ColyseusRoomOptions,
  ColyseusRooms,
} from './sdk/types';
