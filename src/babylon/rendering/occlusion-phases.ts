import { distinctUntilChanged, map, merge, type Observable, startWith, switchMap } from 'rxjs';
import { type BabylonObservable, fromBabylon } from '../observables';
import type { QueriedScene, RenderingManager } from './occlusion-types';

/**
 * Emits a rendering manager as it starts to draw a camera's meshes, and `undefined` when it has
 * finished. Under a frame graph the scene's own draw phase never runs, and the graph's main object
 * renderer has one instead. A scene may gain, change or lose its graph between any two renders.
 */
export function drawPhases(scene: QueriedScene): Observable<RenderingManager | undefined> {
  return fromBabylon(scene.onBeforeRenderObservable).pipe(
    startWith(undefined),
    map(() => scene.frameGraph?.findMainObjectRenderer()?.objectRenderer),
    distinctUntilChanged(),
    switchMap((renderer) =>
      renderer
        ? phasesOf(
            renderer.renderingManager,
            renderer.onBeforeRenderingManagerRenderObservable,
            renderer.onAfterRenderingManagerRenderObservable,
          )
        : phasesOf(
            scene.renderingManager,
            scene.onBeforeDrawPhaseObservable,
            scene.onAfterDrawPhaseObservable,
          ),
    ),
  );
}

function phasesOf(
  manager: RenderingManager,
  started: BabylonObservable<unknown>,
  finished: BabylonObservable<unknown>,
): Observable<RenderingManager | undefined> {
  return merge(
    fromBabylon(started).pipe(map(() => manager)),
    fromBabylon(finished).pipe(map(() => undefined)),
  );
}
