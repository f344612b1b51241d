import { decode } from '../wire';
import { NetError } from '../transport';
import { encodeWithin } from './handshake';

/** What a host knows of a newcomer, and who has said so. */
export interface GuestProfile {
  readonly data: unknown;
  readonly source: 'server' | 'client';
}

/** The longest profile that a hello carries. */
const MAX_PROFILE_BYTES = 1024;

/** Encodes a client's profile for its hello. Throws unless the profile is small, plain data. */
export function requireProfile(call: string, profile: unknown): Uint8Array | undefined {
  return profile === undefined
    ? undefined
    : encodeWithin(call, 'profile', profile, MAX_PROFILE_BYTES);
}

/**
 * Chooses a newcomer's profile, and has the driver check it. The server's profile wins over the
 * client's. Throws a refusal that is worded for the guest.
 */
export function admitProfile(
  fromServer: unknown,
  fromClient: Uint8Array | undefined,
  check: (data: unknown) => unknown = (data) => data,
): GuestProfile | undefined {
  if (fromServer !== undefined) {
    try {
      return { data: check(fromServer), source: 'server' };
    } catch (cause) {
      // The cause may quote the server's data, so it stays on the server.
      console.error('accept: the game refuses the profile that the server gave:', cause);
      throw new NetError('denied', "the game refuses the server's profile for this player");
    }
  }
  if (!fromClient) return undefined;
  try {
    if (fromClient.length > MAX_PROFILE_BYTES) {
      throw new RangeError(`it has ${fromClient.length} bytes, over ${MAX_PROFILE_BYTES}`);
    }
    return { data: check(decode(fromClient)), source: 'client' };
  } catch (cause) {
    const detail = cause instanceof Error ? ` (${cause.message})` : '';
    throw new NetError('denied', `the game refuses this profile${detail}`);
  }
}
