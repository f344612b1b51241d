import type { Scene } from 'babylonjs';
import { combineLatest, distinctUntilChanged, map, type Observable, of, switchMap } from 'rxjs';
import { createLoop, hold, type Loop } from 'tickstream';
import { drawCrowd, engineClock, occlusion, renderScene } from 'tickstream/babylon';
import { createHeap } from 'tickstream/columns';
import { type Counters, count } from './counters';
import { flyFlock } from './flock';
import { FLOCKS } from './rules';
import { buildBirds, buildScenery } from './scenery';

export interface Settings {
  count: number;
  simd: boolean;
  cull: boolean;
  lod: boolean;
  occlusion: boolean;
}

/** The whole game. It touches no DOM, so it runs the same on the page and on a worker. */
export function play(
  scene: Scene,
  settings$: Observable<Settings>,
): { loop: Loop; counters$: Observable<Counters> } {
  // Blending keeps 30 ticks a second smooth, at half the cost of 60.
  const loop = createLoop({ clock: engineClock(scene.getEngine()), hz: 30 });
  const heap = createHeap();
  const settings = hold(settings$, undefined);
  const setting = <K extends keyof Settings>(key: K) =>
    settings$.pipe(
      map((all) => all[key]),
      distinctUntilChanged(),
    );

  const flocks = FLOCKS.map((flock) => {
    const meshes = buildBirds(scene, flock.name);
    const birds$ = flyFlock(loop, heap, flock, () => settings.value?.count ?? 0);

    // One stream draws the flock. A switch replaces it, and the old one gives the meshes back.
    const frame$ = combineLatest([setting('simd'), setting('cull'), setting('lod')]).pipe(
      switchMap(([simd, cull, lod]) => {
        const levels = lod ? meshes : meshes.slice(0, 1);
        return birds$.pipe(
          drawCrowd(loop, { levels, distances: [25, 50], color: true, cull, simd }),
        );
      }),
    );

    // Each level is one batch with one box, so an occlusion query can skip it whole. A query is a
    // draw call too, so a flock that nothing can hide gets none.
    const visible$ = setting('occlusion').pipe(
      map((on) => on && flock.canHide),
      switchMap((on) => combineLatest(meshes.map((mesh) => (on ? occlusion(mesh) : of(true))))),
    );
    return { frame$, visible$ };
  });

  buildScenery(scene, loop);
  renderScene(loop, scene);
  const counters$ = count(loop, scene, flocks);
  loop.start();
  return { loop, counters$ };
}
