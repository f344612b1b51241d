// Many rooms of one game on one loop. Start at serve-rooms.ts. room-registry.ts opens and ends the
// rooms, for Colyseus too, and tick-budget.ts keeps a slow room from delaying the others.
// room-starts.ts finds what a room opens with, and room-saves.ts keeps the user's store up to date.
export {
  defaultRegistryLimits,
  type NamedRoom,
  readRegistryOptions,
  REGISTRY_OPTIONS,
  type RegistrySettings,
  type RoomFailure,
  type RoomRequest,
  type RoomServerLimits,
  type ServeRoomsOptions,
  type SettingsOption,
} from './room-options';
export { DRAINING_REASON, RoomRegistry } from './room-registry';
export { askForSettings } from './room-starts';
export type { RoomStore } from './room-store';
export { type RoomServer, serveRooms } from './serve-rooms';
