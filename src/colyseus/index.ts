// A bundler for browsers is sent straight to connect-colyseus, by `exports` in package.json.
export type { ColyseusRoomLike, ColyseusSdkLike, ColyseusSdkRoomLike } from './colyseus-like';
export { colyseusRoom } from './colyseus-room';
export { connectColyseus } from './connect-colyseus';
export type {
  ColyseusConnector,
  ColyseusConnectOptions,
  ColyseusRoomOptions,
  ColyseusRooms,
} from './types';
