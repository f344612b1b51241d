import { delay, filter, take, takeUntil, type Observable } from 'rxjs';
import { createBus, type Held, type Timeline } from 'tickstream';
import type { Arena, Events } from './arena';
import { detectCollisions, type Bodies } from './collisions';
import type { Controls } from './controls';
import { createEnemies } from './enemies';
import { createGems } from './gems';
import { hitStop } from './hit-stop';
import { createPlayer } from './player';
import { createScore, type Score } from './score';
import { createShots } from './shots';
import { waves } from './waves';
import { createWeapons, type Weapons } from './weapons';

export interface Level extends Arena, Bodies {
  readonly weapons: Weapons;
  readonly score: Held<Score>;
  /** Emits once, when the last ship's explosion has died down. */
  readonly lost$: Observable<unknown>;
}

/**
 * One game, from the first wave to the last life. Disposing `world` ends all of it.
 *
 *     waves (timers) → player → enemies → weapons → shots → gems → collisions
 *
 * That is each tick's order. What the collisions publish, the others apply in the next tick.
 */
export function createLevel(world: Timeline, actions: Controls, seed: number): Level {
  const arena = { world, actions, bus: createBus<Events>() };

  const score = createScore(arena);
  const player = createPlayer(arena);
  const enemies = createEnemies(arena, player);
  const weapons = createWeapons(arena, player, enemies, score);
  const shots = createShots(arena, player, weapons.angle$);
  const gems = createGems(arena, player);
  const bodies = { player, enemies, shots, gems };

  detectCollisions(arena, bodies);
  hitStop(arena).subscribe();
  waves(arena, seed).subscribe();

  const lost$ = player.pipe(
    filter(({ lives }) => lives === 0),
    take(1),
    delay(1000, world.scheduler),
    takeUntil(world.disposed$),
  );
  return { ...arena, ...bodies, weapons, score, lost$ };
}
