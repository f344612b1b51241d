import type { Bus, Timeline } from 'tickstream';
import type { Controls } from './controls';
import type { Enemy, Gem, Player, Shot, Spawn } from './entities';

/** All that one pipeline can tell another. */
export interface Events {
  wave: number;
  spawn: Spawn;
  nova: Player;
  hit: { shot: Shot; enemy: Enemy };
  kill: Enemy;
  hurt: Player;
  pickup: Gem;
}

/** What each rule is given. The time and the bus last for one level; the actions outlive it. */
export interface Arena {
  readonly world: Timeline;
  readonly bus: Bus<Events>;
  readonly actions: Controls;
}
