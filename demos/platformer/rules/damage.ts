import { filter } from 'rxjs';
import { atan2 } from 'tickstream/math';
import type { Hero, Level } from './state';
import { turned } from './vectors';

const KNOCK_BACK_M_PER_S = 9;

/** A blow takes a heart, and knocks the hero away. It misses a hero who dashes, or still recovers. */
export function takeBlows({ events }: Level, hero: Hero): void {
  events
    .on('blow')
    .pipe(
      filter(({ to }) => to === hero && !hero.isDashing),
      hero.recovery.gate,
    )
    .subscribe(({ from }) => {
      const { x, z } = hero.character.position;
      hero.drive = turned(0, KNOCK_BACK_M_PER_S, atan2(x - from.x, z - from.z));
      hero.character.jump(KNOCK_BACK_M_PER_S);
      hero.hearts--;
      events.publish('hurt', hero);
    });
}
