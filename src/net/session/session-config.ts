// The seam between a `SessionManager` and its driver, which is a room or a peer that hosts.
import type { MatchLimits } from '../transport';
import type { Departures } from './departures';
import type { FinalEvents } from './final-events';
import type { GuestMessage, Identity } from './handshake';
import type { LimitedTransport } from './limited-transport';
import type { GuestProfile } from './profile';

/** A driver's record of a player or a spectator. */
export interface Session<Message> {
  /** A new secret. A restored session goes on with its saved token, if its player still has that. */
  readonly token: string;
  /** Handles a message from the guest. Throw a `NetError` to have the guest expelled. */
  receive(message: Message, transport: LimitedTransport): void;
  /**
   * Called when a new connection takes the seat, with the token or else as the same user.
   *
   * @param cursor - How far the guest says that it has read the seat's events.
   */
  reconnect(hasToken: boolean, cursor: number): void;
  /** Returns the events that the guest has yet to be sent, as the match ends. */
  finalEvents?(): FinalEvents;
}

/** The settings and callbacks that a host gives its `SessionManager`. Times are milliseconds. */
export interface SessionConfig<Guest, Message, Spectator> {
  readonly identity: Identity;
  /** The seats for guests, in the order in which they are given out. */
  readonly seats: readonly number[];
  /** The most spectators. The default is none. */
  readonly spectators?: number | undefined;
  readonly seed: number | null;
  readonly maxDelay?: number;
  /** The game's settings, if every guest may know them. They go in the welcome. */
  readonly settings?: unknown;
  readonly timeout: number;
  readonly reconnectWindow: number;
  readonly limits: MatchLimits;
  /** Whether a seat is kept after `reconnectWindow` too, until a newcomer needs it. */
  readonly keepsSeatsUntilNeeded?: boolean;
  /**
   * Whether the host cannot be reached once it has ended, as with a peer. Over an unreliable
   * transport, it then sends its last outcomes and its goodbye several times.
   */
  readonly isLastChance?: boolean;
  readonly departures?: Departures | undefined;
  read(bytes: Uint8Array): GuestMessage | Message;
  /** Returns a newcomer's checked profile, or throws to refuse the newcomer. */
  readonly checkProfile?: (data: unknown, source: GuestProfile['source']) => unknown;
  /** Returns the driver's own part of a guest's welcome, as plain data. */
  details?(guest: Guest | Spectator): unknown;
  /** @param lapsedToken - The token that the newcomer came with, whose seat is not kept. */
  seat(
    seat: number,
    user: string | undefined,
    lapsedToken: string | undefined,
    profile: GuestProfile | undefined,
  ): Guest;
  unseat(guest: Guest): void;
  /** Admits a spectator. Throw a `NetError` to refuse it. */
  readonly spectate?: (user: string | undefined, profile: GuestProfile | undefined) => Spectator;
  unspectate?(spectator: Spectator): void;
}
