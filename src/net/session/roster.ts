import type { Subscription } from 'rxjs';
import type { CommandReceiver } from '../commands';
import { markRetryable, NetError } from '../transport';
import type { LimitedTransport } from './limited-transport';

/** A host's record of one connection. */
export interface Connection<Guest> {
  readonly transport: LimitedTransport;
  readonly user: string | undefined;
  /** The profile that the server has given for this connection. */
  readonly profile: unknown;
  readonly serial: number;
  /** False once the host has closed the connection. */
  isOpen: boolean;
  subscription: Subscription | undefined;
  member: Member<Guest> | undefined;
  /** The token that a newcomer came with, whose seat was not kept. */
  lapsedToken: string | undefined;
  receivedAt: number;
  welcomedAt: number;
}

/**
 * The life of a seat, or of a spectator's place.
 *
 *     offered ─ its first message ─ connected ─ a break ─ away ─ the window ends ─ (free)
 *        └─ a break ─ (free)            └──────── its token, or its user ─┘
 *
 * A guest that has not answered its welcome may lack the token, so its seat is not kept.
 */
export type Presence<Guest> =
  | { readonly kind: 'offered' | 'connected'; readonly connection: Connection<Guest> }
  | { readonly kind: 'away'; readonly since: number };

/** A host's record of one session. */
export interface Member<Guest> {
  /** The driver's own record. */
  readonly guest: Guest;
  /** A spectator has no seat. */
  readonly seat: number | null;
  /** The authenticated user, if any. No other user can come back with this session's token. */
  readonly user: string | undefined;
  /** After a restore, only the hash is known until the player comes back. */
  token: string | undefined;
  tokenHash: string;
  /** The random id of the page that has the session. */
  client: string | undefined;
  presence: Presence<Guest>;
  commands: CommandReceiver;
}

/** The players of a match, or its spectators, by the driver's record of each. */
export class Roster<Guest> extends Map<Guest, Member<Guest>> {
  /** Finds the session that a token names, or else a session that the user is away from. */
  findReturning(
    tokenHash: string | undefined,
    user: string | undefined,
    onlyIfAway: boolean,
  ): Member<Guest> | undefined {
    const members = [...this.values()];
    return (
      members.find((each) => each.tokenHash === tokenHash && (isAway(each) || !onlyIfAway)) ??
      members.find((each) => isAway(each) && user !== undefined && each.user === user)
    );
  }

  /** Finds a connection over which the same player's previous page has only been offered a seat. */
  findStaleOffer({ lapsedToken, user, serial }: Connection<Guest>): Connection<Guest> | undefined {
    for (const { presence } of this.values()) {
      if (presence.kind !== 'offered' || lapsedToken === undefined) continue;
      const other = presence.connection;
      const isSamePlayer = other.lapsedToken === lapsedToken && other.user === user;
      if (isSamePlayer && other.serial < serial) return other;
    }
    return undefined;
  }

  /** The members who went away at that time or before. */
  awaySince(time: number): Member<Guest>[] {
    const away: Member<Guest>[] = [];
    for (const member of this.values()) {
      if (member.presence.kind === 'away' && member.presence.since <= time) away.push(member);
    }
    return away;
  }

  /**
   * Makes the refusal for a full roster, which is worth a retry while a seat is only offered. That
   * offer may have gone to the previous page of a player who has no token yet, over a connection
   * whose break the host has not noticed.
   */
  fullError(problem: string, noun: 'player' | 'spectator'): NetError {
    const members = [...this.values()];
    const kept = members.filter(isAway).length;
    // The note explains why a room that looks half empty is full.
    const whom = kept === 1 ? `is kept for a ${noun}` : `are kept for ${noun}s`;
    const note = kept ? ` (${kept} ${whom} who may come back)` : '';
    const error = new NetError('full', problem + note);
    const hasOffer = members.some(({ presence }) => presence.kind === 'offered');
    return hasOffer ? markRetryable(error) : error;
  }
}

function isAway({ presence }: Member<unknown>): boolean {
  return presence.kind === 'away';
}

export function connectionOf<Guest>(
  member: Member<Guest> | undefined,
): Connection<Guest> | undefined {
  return member && member.presence.kind !== 'away' ? member.presence.connection : undefined;
}
