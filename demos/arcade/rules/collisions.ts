import type { Subscription } from 'rxjs';
import type { Held } from 'tickstream';
import type { Arena } from './arena';
import { arrived } from './enemies';
import type { Enemy, Gem, Player, Shot } from './entities';
import { touching } from './plane';

export interface Bodies {
  readonly players: Held<readonly Player[]>;
  readonly enemies: Held<readonly Enemy[]>;
  readonly shots: Held<readonly Shot[]>;
  readonly gems: Held<readonly Gem[]>;
}

/**
 * The referee. In the 'physics' phase everything has moved, so it reads all four pipelines as of
 * this tick. It changes nothing: it tells the bus, and each pipeline decides what that means to it.
 */
export function detectCollisions({ world, bus }: Arena, bodies: Bodies): Subscription {
  return world.ticks({ name: 'collisions', phase: 'physics' }).subscribe(() => {
    const alive = bodies.players.value.filter(({ lives }) => lives > 0);
    const unspent = new Set(bodies.shots.value);
    const survivors: Enemy[] = [];

    for (const enemy of bodies.enemies.value.filter(arrived)) {
      const hits = [...unspent].filter((shot) => touching(shot, enemy)).slice(0, enemy.health);
      for (const shot of hits) {
        unspent.delete(shot);
        bus.publish('hit', { shot, enemy });
      }
      if (hits.length === enemy.health) bus.publish('kill', enemy);
      else survivors.push(enemy);
    }

    for (const player of alive) {
      const rammed = survivors.some((enemy) => touching(enemy, player));
      if (rammed && player.shield === 0) bus.publish('hurt', player);
    }
    for (const gem of bodies.gems.value)
      if (alive.some((player) => touching(gem, player))) bus.publish('pickup', gem);
  });
}
