// A bundler for browsers is sent straight to connect-colyseus, by `exports` in package.json.
export { connectColyseus } from './client';
export { colyseusRoom } from './room';
export type {
  ColyseusConnectOptions,
  ColyseusConnector,
  ColyseusRoomLike,
  ColyseusRoomOptions,
  ColyseusRooms,
  ColyseusSdkLike,
  ColyseusSdkRoomLike,
} from './sdk';
