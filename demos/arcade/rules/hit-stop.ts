import type { Observable } from 'rxjs';
import { slowMotion } from 'tickstream';
import { filter, map, merge, mergeMap } from 'tickstream/rules';
import type { Arena } from './arena';

/**
 * Heavy blows freeze the level for a moment. It is a child timeline, so it goes on ticking with a
 * delta of 0, and the freeze takes the same ticks at any frame rate.
 */
export function hitStop({ world, bus }: Arena): Observable<number> {
  return merge(
    bus.on('kill').pipe(
      filter(({ kind }) => kind === 'brute'),
      map(() => ({ scale: 0, duration: 70 })),
    ),
    bus.on('hurt').pipe(map(() => ({ scale: 0, duration: 150 }))),
    bus.on('nova').pipe(map(() => ({ scale: 0.35, duration: 500, ease: 100 }))),
  ).pipe(mergeMap((effect) => world.warp(slowMotion(effect))));
}
