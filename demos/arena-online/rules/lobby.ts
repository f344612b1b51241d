import type { Seat } from 'tickstream/sim';
import { HZ, type State } from './state';

const COUNTDOWN_TICKS = 3 * HZ;

export const isInLobby = ({ phase }: State): boolean => phase === 'lobby' || phase === 'countdown';

/** Follows who comes and goes. A profile is given once, on joining, so its name is kept here. */
export function updateMembers(
  { members }: State,
  seats: readonly Seat<unknown, { name: string }>[],
): void {
  seats.forEach(({ status, connected, profile }, seat) => {
    if (status === 'left') members[seat] = null;
    if (status === 'joined') {
      const name = profile?.data.name ?? `Player ${seat + 1}`;
      members[seat] = { name, isReady: false, isConnected: true };
    }
    if (members[seat]) members[seat].isConnected = connected;
  });
}

/** Counts down while every member is ready. One whose connection is lost holds nobody up. */
export function checkReady(state: State): void {
  const present = state.members.filter((member) => member?.isConnected);
  const isAllReady = present.length > 0 && present.every((member) => member?.isReady);

  if (!isAllReady) state.phase = 'lobby';
  else if (state.phase === 'lobby') [state.phase, state.ticksLeft] = ['countdown', COUNTDOWN_TICKS];
  else if (--state.ticksLeft === 0) state.phase = 'fight';
}
