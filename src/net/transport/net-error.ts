export const NET_FAULTS = [
  'protocol',
  'game',
  'full',
  'token',
  'denied',
  'locked',
  'kicked',
  'replaced',
  'malformed',
  'limit',
  'timeout',
  'closed',
  'failed',
  'host-lost',
] as const;

/**
 * The cause of a {@link NetError}.
 *
 * - `protocol`, `game`: the two ends run different releases of tickstream, or of the game.
 * - `full`: no seat is free. `token`: the seat was given up while its player was cut off, or the
 *   token is damaged.
 * - `denied`: the server does not let this user, or this page, in.
 * - `locked`: the match takes no new players. `kicked`: the host has sent this player away.
 * - `replaced`: another connection took the seat with its token.
 * - `malformed`, `limit`: a message made no sense, or went past a limit.
 * - `timeout`: the other end is silent, or cannot be reached.
 * - `closed`: the other end ended the match. `failed`: the game threw there.
 * - `host-lost`: the peer that hosted the match has left, or stays out of reach.
 *
 * @useDeclaredType
 */
export type NetFault = (typeof NET_FAULTS)[number];

/** Why a connection was refused or ended. */
export class NetError extends Error {
  override readonly name = 'NetError';

  constructor(
    readonly fault: NetFault,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
