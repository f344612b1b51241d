export { colyseusRoom, type ColyseusRoomOptions, type ColyseusRooms } from './colyseus-room';
