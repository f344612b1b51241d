import { type Scene, TransformNode } from 'babylonjs';
import { finalize, ignoreElements, type Observable, takeUntil, tap, withLatestFrom } from 'rxjs';
import { disposed } from 'tickstream/babylon';
import type { Entity } from 'tickstream/sim';
import { PLAYER_SIZE } from '../rules/bodies';
import { FULL_HEALTH, type State } from '../rules/state';
import { xyz } from './boxes';
import { type Brush, buildBrush } from './brush';
import { buildCamera, type ScreenPoint } from './camera';
import { paintEffect } from './effects';
import { showHud } from './hud';
import { type ArenaMatch, momentsOf } from './moments';
import { TEAMS } from './palette';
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
  buildScenery(root);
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

/** A pool of light under a player, which shows how high a jump is, and its health above. */
function paintMarks(brush: Brush, { owner, pose }: Body, { players }: State, isMe: boolean): void {
  const { x, y, z } = pose.position;
  const { color } = TEAMS[owner]!;
  brush.light(xyz(x, 0.02, z), xyz(4, 1, 4), color, isMe ? 0.9 : 0.45);

  const health = players.find(({ seat }) => seat === owner)?.health ?? 0;
  for (let pip = 0; pip < FULL_HEALTH; pip++) {
    const at = xyz(x + 0.32 * (pip - (FULL_HEALTH - 1) / 2), y + PLAYER_SIZE.y + 0.3, z);
    brush.box(at, xyz(0.26, 0.1, 0.12), pip < health ? (isMe ? '#ffffff' : color) : '#39406b');
  }
}
