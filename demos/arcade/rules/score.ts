import { hold, type Held } from 'tickstream';
import { map, merge, scan } from 'tickstream/rules';
import type { Arena } from './arena';
import { KINDS } from './enemies';
import type { Enemy } from './entities';

export interface Score {
  readonly points: number;
  readonly gems: number;
  readonly multiplier: number;
}

export const NOTHING: Score = { points: 0, gems: 0, multiplier: 1 };
const GEMS_PER_STEP = 5;
const MAX_MULTIPLIER = 9;

/** The score knows the bus and nothing else. Gems raise the multiplier; a lost life resets it. */
export function createScore({ bus }: Arena): Held<Score> {
  const score$ = merge(
    bus.on('kill').pipe(map((enemy) => (score: Score) => award(score, enemy))),
    bus.on('pickup').pipe(map(() => (score: Score) => withGems(score, score.gems + 1))),
    bus.on('hurt').pipe(map(() => (score: Score) => withGems(score, 0))),
  ).pipe(scan((score, change) => change(score), NOTHING));
  return hold(score$, NOTHING);
}

function award(score: Score, { kind }: Enemy): Score {
  return { ...score, points: score.points + KINDS[kind].points * score.multiplier };
}

function withGems(score: Score, gems: number): Score {
  const multiplier = Math.min(MAX_MULTIPLIER, 1 + Math.floor(gems / GEMS_PER_STEP));
  return { ...score, gems, multiplier };
}
