import { HOST_OPTIONS, ROOM_MESSAGE_BYTES } from '../net/host';
import { usualLimits } from '../net/limits';
import type { RoomServerLimits } from './types';

/** The names of the options that say where connections come from, and who may make them. */
export const ENDPOINT_OPTIONS = [
  'port',
  'hostname',
  'server',
  'path',
  'origin',
  'authenticate',
  'hookTimeout',
  'heartbeat',
] as const;

/** The names of the options for a game's rooms, whatever carries their connections. */
export const DIRECTORY_OPTIONS = [...HOST_OPTIONS, 'linger'] as const;

export function usualDirectoryLimits(
  game: Parameters<typeof usualLimits>[0],
): Omit<RoomServerLimits, 'connections'> {
  return { ...usualLimits(game, ROOM_MESSAGE_BYTES), rooms: 250 };
}
