export { colyseusRoom } from './colyseus-room';
