import type { Mesh } from 'babylonjs';
import { distinctUntilChanged, filter, map, merge } from 'rxjs';
import type { Loop, Timeline } from 'tickstream';
import { traced } from 'tickstream/devtools';
import type { Fight } from './fight';

/** Things that move in every tick are sampled, which keeps a recording small and a lane readable. */
const SAMPLE_TICKS = 30;

/** Names the game's outputs. The overlay draws these streams, and a recording has their checksums. */
export function traceGame(
  loop: Loop,
  enemies: Timeline,
  fight: Fight,
  crates: readonly Mesh[],
): void {
  const sample$ = loop
    .ticks({ name: 'traces', phase: 'post' })
    .pipe(filter(({ index }) => index % SAMPLE_TICKS === 0));
  merge(
    fight.hit$.pipe(
      map((_, index) => index + 1),
      traced(loop, 'hits'),
    ),
    enemies.ticks({ name: 'traces', phase: 'post' }).pipe(
      map(({ delta }) => Math.round((10 * delta) / loop.step) / 10),
      distinctUntilChanged(),
      traced(loop, 'enemy rate'),
    ),
    sample$.pipe(
      map(() => fight.runner.value.position),
      traced(loop, 'runner'),
    ),
    sample$.pipe(
      map(() => crates.map(({ position }) => position.asArray())),
      traced(loop, 'crates'),
    ),
  ).subscribe();
}
