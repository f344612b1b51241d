import type { State } from './state';

/** What every player and spectator is told as the room ends: the standings, best first. */
export type Result = readonly {
  readonly seat: number;
  /** Null for a bot. */
  readonly name: string | null;
  readonly kills: number;
  readonly deaths: number;
}[];

export const isFinished = ({ phase, ticksLeft }: State): boolean =>
  phase === 'over' && ticksLeft === 0;

export function resultOf({ players, members }: State): Result {
  return players
    .map(({ seat, score, deaths }) => ({
      seat,
      name: members[seat]?.name ?? null,
      kills: score,
      deaths,
    }))
    .sort((a, b) => b.kills - a.kills || a.deaths - b.deaths);
}
