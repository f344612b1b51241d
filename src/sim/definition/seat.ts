import type { Profile } from './game-types';

/** A seat is 'joined' in a player's first tick, and 'left' in the first tick without them. */
export type SeatStatus = 'empty' | 'joined' | 'present' | 'left';

/** One player's place in the game, in one tick. A seat without a player has the neutral input. */
export interface Seat<Input, ProfileData = unknown> {
  readonly status: SeatStatus;
  readonly input: Input;
  /** False for a seat without a player, and while a player who keeps the seat is away. */
  readonly connected: boolean;
  /** The player's profile, if they have one, in the 'joined' tick only. Keep what the game needs. */
  readonly profile?: Profile<ProfileData> | undefined;
}
