import type { Scene } from 'babylonjs';
import { map, type Observable } from 'rxjs';
import { interpolate, type TimeSource } from 'tickstream';
import { bindEntities, setPose } from 'tickstream/babylon';
import { axisAngle, lerpByKey, lerpPose, type Pose, type Vec3 } from 'tickstream/math';
import type { Showing } from '../game';
import { ARRIVAL, KINDS } from '../rules/enemies';
import { bearing, distance, ORIGIN, polar, TURN, type Body, type Point } from '../rules/plane';
import type { State } from '../rules/report';
import { shipModel, type Model, type Models } from './models';

/** One thing to draw. */
interface Sprite extends Pose {
  readonly id: number;
  readonly model: Model;
}

const UP = { x: 0, y: 1, z: 0 };
export const inSpace = ({ x, y }: Point): Vec3 => ({ x, y: 0, z: y });
const course = ({ velocity }: Body): number =>
  distance(velocity) > 0 ? bearing(ORIGIN, velocity) : TURN / 4;

function sprite(model: Model, id: number, at: Point, angle: number, size = 1): Sprite {
  const scale = { x: size, y: size, z: size };
  return { id, model, position: inSpace(at), rotation: axisAngle(UP, -angle), scale };
}

/** Lists made on ticks are blended by id, and the scene gets a node for as long as an id lasts. */
function draw(scene: Scene, models: Models, time: TimeSource, list$: Observable<Sprite[]>) {
  const key = ({ id }: Sprite): number => id;
  const lerpSprite = (from: Sprite, to: Sprite, alpha: number): Sprite => ({
    ...to,
    ...lerpPose(from, to, alpha),
  });
  return list$.pipe(
    interpolate(time, lerpByKey(key, lerpSprite)),
    bindEntities(scene, { key, create: ({ model }) => models(model), update: setPose }),
  );
}

/** Draws a level until its timeline is disposed, which takes its nodes out of the scene too. */
export function drawLevel(scene: Scene, models: Models, { world, state$ }: Showing): void {
  const show = <T>(
    list: (state: State) => readonly T[],
    look: (item: T, state: State) => Sprite,
  ): void => {
    const sprites$ = state$.pipe(map((state) => list(state).map((item) => look(item, state))));
    draw(scene, models, world, sprites$).subscribe();
  };
  // The angle comes from the state's time, so a rewind turns things back too.
  const spin = ({ time }: State, id: number, speed: number): number => id + (time / 1000) * speed;

  show(
    ({ players }) => players.filter(({ lives }) => lives > 0),
    (ship) => {
      const size = 1 - 0.3 * Math.abs(Math.sin(ship.shield * 14));
      return sprite(shipModel(ship.seat), ship.seat, ship.at, course(ship), size);
    },
  );
  show(
    ({ shots }) => shots,
    (shot) => sprite('shot', shot.id, shot.at, course(shot)),
  );
  show(
    ({ gems }) => gems,
    ({ id, at, life }, state) => sprite('gem', id, at, spin(state, id, 4), Math.min(1, life)),
  );
  show(
    ({ enemies }) => enemies,
    (enemy, state) => {
      const { id, kind, at, health, arriving } = enemy;
      const angle = kind === 'dart' ? course(enemy) : spin(state, id, kind === 'drone' ? 3 : -1);
      const size = (1 - arriving / ARRIVAL) * (0.75 + (0.25 * health) / KINDS[kind].health);
      return sprite(kind, id, at, angle, size);
    },
  );
}

/** Enemies circling the arena, as a backdrop for the menu, for as long as it is subscribed. */
export function parade(scene: Scene, models: Models, real: TimeSource): Observable<unknown> {
  const rings = [
    { model: 'drone', count: 18, radius: 11.6, speed: 0.2 },
    { model: 'dart', count: 14, radius: 13.5, speed: -0.35 },
    { model: 'brute', count: 9, radius: 17.5, speed: 0.08 },
  ] as const;
  const sprites = (seconds: number): Sprite[] =>
    rings.flatMap(({ model, count, radius, speed }, ring) =>
      Array.from({ length: count }, (_, i) => {
        const angle = (i * TURN) / count + seconds * speed;
        const facing = model === 'dart' ? angle - TURN / 4 : i + seconds;
        return sprite(model, ring * 100 + i, polar(angle, radius), facing);
      }),
    );
  return draw(scene, models, real, real.tick$.pipe(map(({ time }) => sprites(time / 1000))));
}
