// The server's half of the Colyseus adapter. Start at colyseus-room.ts, whose hooks call bridge.ts.
// A "seat" belongs to a tickstream room, and a "place" is what Colyseus counts in `maxClients`.
export { colyseusRoom, type ColyseusRoomOptions, type ColyseusRooms } from './colyseus-room';
