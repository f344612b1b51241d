import { MAX_PROFILE_BYTES } from '../../sim/commands';
import { NetError } from '../transport';
import { decode } from '../wire';
import { encodeWithin } from './handshake';

/** What a host knows of a newcomer, and who has said so. */
export interface GuestProfile {
  readonly data: unknown;
  readonly source: 'server' | 'client';
}

/** The longest profile in a hello: the longest that a game takes, and its framing. */
const MAX_ENCODED_BYTES = MAX_PROFILE_BYTES + 8;

/** Encodes a client's profile for its hello. Throws unless the profile is small, plain data. */
export function requireProfile(call: string, profile: unknown): Uint8Array | undefined {
  return profile === undefined
    ? undefined
    : encodeWithin(call, 'profile', profile, MAX_ENCODED_BYTES);
}

/**
 * Chooses a newcomer's profile, and has the driver check it. The server's profile wins over the
 * client's. Throws a refusal that is worded for the guest.
 */
export function admitProfile(
  fromServer: unknown,
  fromClient: Uint8Array | undefined,
  check: (data: unknown, source: GuestProfile['source']) => unknown = (data) => data,
): GuestProfile | undefined {
  if (fromServer !== undefined) {
    try {
      return { data: check(fromServer, 'server'), source: 'server' };
    } catch (cause) {
      // The cause may quote the server's data, so it stays on the server.
      console.error('accept: the game refuses the profile that the server gave:', cause);
      throw new NetError('denied', "the game refuses the server's profile for this player");
    }
  }
  if (!fromClient) return undefined;
  try {
    if (fromClient.length > MAX_ENCODED_BYTES) {
      throw new RangeError(`it has ${fromClient.length} bytes, over ${MAX_ENCODED_BYTES}`);
    }
    return { data: check(decode(fromClient), 'client'), source: 'client' };
  } catch (cause) {
    const detail = cause instanceof Error ? ` (${cause.message})` : '';
    throw new NetError('denied', `the game refuses this profile${detail}`);
  }
}
