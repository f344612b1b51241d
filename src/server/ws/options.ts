import { HOST_OPTIONS, ROOM_MESSAGE_BYTES } from '../../net/room';
import { readLimits, defaultLimits } from '../../net/transport';
import type { EndpointLimits, RoomServerLimits } from './types';

/** The names of the options that say where connections come from, and who may make them. */
export const ENDPOINT_OPTIONS = [
  'port',
  'hostname',
  'server',
  'path',
  'proxies',
  'origin',
  'authenticate',
  'hookTimeout',
  'heartbeat',
] as const;

/** The names of the options for a game's rooms, whatever carries their connections. */
export const DIRECTORY_OPTIONS = [...HOST_OPTIONS, 'linger'] as const;

export const USUAL_ENDPOINT_LIMITS: EndpointLimits = {
  connections: 2000,
  connectionsPerAddress: 100,
};

export type DirectoryLimits = Omit<RoomServerLimits, keyof EndpointLimits>;

export function usualDirectoryLimits(game: Parameters<typeof defaultLimits>[0]): DirectoryLimits {
  return { ...defaultLimits(game, ROOM_MESSAGE_BYTES), rooms: 250, roomsPerAddress: 25 };
}

/**
 * Checks a server's limits, and fills in the others. A limit by address that is not given is at
 * most half of its total, so that lowering the total never lets one address take it all.
 */
export function readServerLimits<All extends Record<keyof All, number>>(
  call: string,
  given: Partial<All> | undefined,
  usual: All,
): All {
  const limits = readLimits(call, given, usual);
  for (const total of Object.keys(usual) as (keyof All & string)[]) {
    const share = `${total}PerAddress` as keyof All;
    if (!(share in usual) || given?.[share] != null) continue;
    limits[share] = Math.min(usual[share], Math.ceil(limits[total] / 2)) as All[keyof All];
  }
  return limits;
}
