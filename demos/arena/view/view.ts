import { type Scene, TransformNode } from 'babylonjs';
import { finalize, ignoreElements, type Observable, takeUntil, tap, withLatestFrom } from 'rxjs';
import { disposed } from 'tickstream/babylon';
import type { Entity } from 'tickstream/sim';
import { PILLARS } from '../rules/map';
import { buildBrush } from './brush';
import { buildCamera, type ScreenPoint } from './camera';
import { paintEffect } from './effects';
import { showHud } from './hud';
import { paintMarks } from './marks';
import { type ArenaMatch, momentsOf } from './moments';
import { type Body, buildRobots } from './robots';
import { buildScenery } from './scenery';

/** Draws the arena in a scene. It only reads, and knows nothing of where a match comes from. */
export interface ArenaView {
  readonly canvas: HTMLCanvasElement;
  /** Draws a match while subscribed, one at a time. `seat` is the local player's, if any. */
  show(match: ArenaMatch, seat?: number): Observable<never>;
  /** Draws the players in each list as translucent ghosts, while subscribed. */
  showGhosts(entities$: Observable<readonly Entity[]>): Observable<never>;
  /** The `aim` from the local player, as last drawn, to a point on the canvas. */
  angleTo(point: ScreenPoint): number | undefined;
  /** Ends what it shows, and takes out of the scene and the page all that it put there. */
  dispose(): void;
}

/** The page must load `view.css`, and give the scene's canvas a parent of the class `arena`. */
export function createView(scene: Scene): ArenaView {
  const canvas = scene.getEngine().getRenderingCanvas()!;
  const root = new TransformNode('arena', scene);
  scene.detachControl();
  buildScenery(root, PILLARS);
  const spotUnder = buildCamera(root);
  const brush = buildBrush(root);
  const [drawRobots, drawGhosts] = [buildRobots(root, 'robot'), buildRobots(root, 'ghost')];
  let me: Body | undefined;

  return {
    canvas,
    show(match, seat) {
      const moment$ = momentsOf(match).pipe(showHud(canvas, seat));
      return match.entities$.pipe(
        drawRobots,
        withLatestFrom(moment$),
        tap(([bodies, { state, effects }]) => {
          me = bodies.find(({ owner }) => owner === seat);
          for (const body of bodies) paintMarks(brush, body, state, body === me);
          for (const effect of effects) paintEffect(brush, effect);
          brush.flush();
        }),
        takeUntil(disposed(root)),
        finalize(() => {
          me = undefined;
          brush.flush();
        }),
        ignoreElements(),
      );
    },
    showGhosts: (entities$) => entities$.pipe(drawGhosts, ignoreElements()),
    angleTo(point) {
      const [from, to] = [me?.pose.position, spotUnder(point)];
      return from && to && Math.atan2(to.z - from.z, to.x - from.x);
    },
    dispose: () => root.dispose(false, true),
  };
}
