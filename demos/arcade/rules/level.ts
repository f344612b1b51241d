import type { Observable } from 'rxjs';
import { createBus, publishTo, type Held, type Timeline } from 'tickstream';
import { delay, filter, map, take } from 'tickstream/rules';
import type { Arena, Events } from './arena';
import { detectCollisions, type Bodies } from './collisions';
import { createEnemies } from './enemies';
import type { Input } from './entities';
import { createGems } from './gems';
import { hitStop } from './hit-stop';
import { createPlayer, gatherPlayers } from './player';
import { createScore, type Score } from './score';
import { createShots } from './shots';
import { waves } from './waves';
import { createWeapons, type Weapons } from './weapons';

export interface Level extends Arena, Bodies {
  readonly score: Held<Score>;
  /** Emits once, when the last ship's explosion has died down. */
  readonly lost$: Observable<unknown>;
}

/**
 * One game, from the first wave to the last life. Pausing `world` stops all of it.
 *
 *     waves (timers) → player → players → enemies → weapons → shots → gems → collisions
 *
 * That is each tick's order. What the collisions publish, the others apply in the next tick.
 */
export function createLevel(world: Timeline, seed: () => number): Level {
  const arena = { world, bus: createBus<Events>() };

  const score = createScore(arena);
  const players = gatherPlayers(arena);
  const enemies = createEnemies(arena, players);
  const shots = createShots(arena);
  const gems = createGems(arena, players);
  const bodies = { players, enemies, shots, gems };

  detectCollisions(arena, bodies);
  hitStop(arena).subscribe();
  waves(arena, seed).subscribe();

  const lost$ = players.pipe(
    filter((all) => all.length > 0 && all.every(({ lives }) => lives === 0)),
    take(1),
    delay(1000, world.scheduler),
  );
  return { ...arena, ...bodies, score, lost$ };
}

/** One player's part of a level: a ship, and its weapons. */
export function createShip(level: Level, seat: number, input: Held<Input>): Weapons {
  const player = createPlayer(level, seat, input);
  const weapons = createWeapons(level, seat, input, player, level.enemies, level.score);
  weapons.angle$
    .pipe(
      map((angle) => ({ at: player.value.at, angle })),
      publishTo(level.bus, 'fire'),
    )
    .subscribe();
  return weapons;
}
