export { Addresses, type ForwardedFor } from './addresses';
export { type Client, openEndpoint } from './endpoint';
export {
  DIRECTORY_OPTIONS,
  type DirectoryLimits,
  ENDPOINT_OPTIONS,
  readServerLimits,
  USUAL_ENDPOINT_LIMITS,
  usualDirectoryLimits,
} from './options';
export { Quota } from './quota';
export type {
  ConnectionRequest,
  EndpointLimits,
  EndpointOptions,
  NamedRoom,
  PeerServer,
  PeerServerLimits,
  RoomFailure,
  RoomServer,
  RoomServerLimits,
  ServePeersOptions,
  ServeRoomsOptions,
} from './types';
