import type { Bus, Timeline } from 'tickstream';
import type { Enemy, Gem, Player, Shot, Spawn } from './entities';
import type { Point } from './plane';

/** All that one pipeline can tell another. */
export interface Events {
  wave: number;
  spawn: Spawn;
  moved: Player;
  fire: { at: Point; angle: number };
  nova: Player;
  hit: { shot: Shot; enemy: Enemy };
  kill: Enemy;
  hurt: Player;
  pickup: Gem;
}

/** What each rule is given. The time and the bus last for one level. */
export interface Arena {
  readonly world: Timeline;
  readonly bus: Bus<Events>;
}
