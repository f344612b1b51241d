// The arena's pieces, with a ball, a choice of maps and a camera that can follow a player.
import { type Scene, TransformNode } from 'babylonjs';
import { BehaviorSubject, combineLatest, distinctUntilChanged, finalize, map } from 'rxjs';
import { type Observable, tap, withLatestFrom } from 'rxjs';
import type { Entity } from 'tickstream/sim';
import { buildBrush } from '../../arena/view/brush';
import { buildCamera, type ScreenPoint } from '../../arena/view/camera';
import { paintEffect } from '../../arena/view/effects';
import { paintMarks } from '../../arena/view/marks';
import { type ArenaMatch, type Moment, momentsOf } from '../../arena/view/moments';
import { buildRobots, isBody } from '../../arena/view/robots';
import { buildScenery } from '../../arena/view/scenery';
import { BALL_ID } from '../rules/ball';
import { type MapName, MAPS } from '../rules/maps';
import { buildBall } from './ball';

/** All that one frame draws, whether it is live or played back. */
export interface Picture extends Moment {
  readonly entities: readonly Entity[];
  /** The seat that the camera follows. Without one, the camera sees the whole arena. */
  readonly focus?: number | null;
  readonly isPlayback?: boolean;
}

export type View = ReturnType<typeof createView>;

export function picturesOf(match: ArenaMatch): Observable<Picture> {
  return match.entities$.pipe(
    withLatestFrom(momentsOf(match), (entities, moment) => ({ entities, ...moment })),
  );
}

export function createView(scene: Scene) {
  const root = new TransformNode('arena', scene);
  let [me, subject]: (Entity | undefined)[] = [];
  scene.detachControl();
  const spotUnder = buildCamera(root, () => subject?.pose.position);
  const [brush, placeBall] = [buildBrush(root), buildBall(root)];
  const [drawRobots, drawGhosts] = [buildRobots(root, 'robot'), buildRobots(root, 'ghost')];
  const isPlayback$ = new BehaviorSubject(false);

  let scenery: TransformNode | undefined;
  const showMap = (name: MapName): void => {
    if (scenery?.name === name) return;
    scenery?.dispose(false, true);
    scenery = new TransformNode(name, scene);
    buildScenery(scenery, MAPS[name]);
  };
  showMap('pillars');

  const paint = (picture: Picture, seat?: number): void => {
    const { entities, state, effects, focus, isPlayback = false } = picture;
    isPlayback$.next(isPlayback);
    const bodies = entities.filter(isBody);
    me = bodies.find(({ owner }) => owner === seat);
    // The camera waits where a followed player has fallen.
    subject = focus == null ? undefined : (bodies.find(({ owner }) => owner === focus) ?? subject);
    placeBall(entities.find(({ id }) => id === BALL_ID)?.pose.position);
    for (const body of bodies) paintMarks(brush, body, state, body === me);
    for (const effect of effects) paintEffect(brush, effect);
    brush.flush();
  };
  const clear = (): void => {
    me = subject = undefined;
    isPlayback$.next(false);
    placeBall(undefined);
    brush.flush();
  };

  return {
    canvas: scene.getEngine().getRenderingCanvas()!,
    showMap,
    /** Draws the ghosts while subscribed. They are of the present, so a playback hides them. */
    showGhosts: (ghosts$: Observable<readonly Entity[]>): Observable<unknown> =>
      combineLatest([ghosts$, isPlayback$.pipe(distinctUntilChanged())]).pipe(
        map(([ghosts, isPlayback]) => (isPlayback ? [] : ghosts)),
        drawGhosts,
      ),
    /** Draws each picture while subscribed. `seat` is the local player's, if any. */
    show: (picture$: Observable<Picture>, seat?: number): Observable<unknown> =>
      picture$.pipe(
        tap((picture) => paint(picture, seat)),
        map(({ entities }) => entities),
        drawRobots,
        finalize(clear),
      ),
    /** The `aim` from the local player, as last drawn, to a point on the canvas. */
    angleTo(point: ScreenPoint): number | undefined {
      const [from, to] = [me?.pose.position, spotUnder(point)];
      return from && to && Math.atan2(to.z - from.z, to.x - from.x);
    },
  };
}
