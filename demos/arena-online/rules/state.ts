import type { FixedVec3 } from 'tickstream/math';
import type { State as ArenaState } from '../../arena/rules/state';
import type { MapName } from './maps';

export const HZ = 60;

/** The lobby is a phase of the match, so a reload or a late joiner finds it in the state. */
export interface State extends ArenaState {
  phase: 'lobby' | 'countdown' | 'fight' | 'over';
  /** How much longer the phases 'countdown' and 'over' last. */
  ticksLeft: number;
  readonly killsToWin: number;
  map: MapName;
  /** By seat. A bot plays where there is no member. */
  members: (Member | null)[];
  /** The latest lines, oldest first. */
  chat: Line[];
  ball: Ball;
}

export interface Member {
  name: string;
  isReady: boolean;
  isConnected: boolean;
}

export interface Line {
  readonly seat: number;
  /** The speaker's name at the time, since the line may outlast the member. */
  readonly name: string;
  readonly text: string;
}

export interface Ball {
  /** The spot on the floor below the ball. */
  position: FixedVec3;
  /** In units a tick. */
  velocity: FixedVec3;
}
