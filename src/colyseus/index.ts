// The Colyseus adapter: a player's half (client/) and a server's half (room/).
// A bundler for browsers is sent straight to connect-colyseus, by `exports` in package.json.
export { type ColyseusConnectOptions, type ColyseusConnector, connectColyseus } from './client';
export { colyseusRoom, type ColyseusRoomOptions, type ColyseusRooms } from './room';
export type { ColyseusRoomLike, ColyseusSdkLike, ColyseusSdkRoomLike, MatchMakerLike } from './sdk';
