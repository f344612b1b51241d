// What the heroes stand on. A character rides a body that moves or turns, with no code of ours.
import { PhysicsMotionType, type PhysicsShape } from 'babylonjs';
import { concat, type Observable, repeat } from 'rxjs';
import { script } from 'tickstream';
import { setPose } from 'tickstream/babylon';
import { easeInOut, lerpVec3, rotationAround, type Vec3 } from 'tickstream/math';
import { addBody, addMover, boxShape, discShape } from './bodies';
import { ARENA, FERRY, ISLAND_HEIGHT_M, ISLANDS, TURNTABLE } from './layout';
import type { Level } from './state';
import { above } from './vectors';

const FERRY_TRIP_MS = 2000;
const FERRY_STOP_MS = 1200;
const TURN_RADIANS_PER_MS = 0.0007;
const UP = { x: 0, y: 1, z: 0 };

export function addIslands(level: Level): void {
  const add = (top: Vec3, shape: PhysicsShape): void => {
    const at = above(top, -ISLAND_HEIGHT_M / 2);
    addBody(level, 'island', { at, shape, motion: PhysicsMotionType.STATIC });
  };
  for (const { top, width, depth } of ISLANDS) {
    add(top, boxShape(level, width, ISLAND_HEIGHT_M, depth));
  }
  add(ARENA.center, discShape(level, ARENA.radius, ISLAND_HEIGHT_M));
}

export function startPlatforms(level: Level): void {
  const { from, to, size, height } = FERRY;
  const ferry = addMover(level, 'ferry', from, boxShape(level, size, height, size));
  script(level.time, { name: 'ferry' }, ({ wait, tween }) => {
    const sail = (start: Vec3, end: Vec3): Observable<never> =>
      tween(
        { from: start, to: end, duration: FERRY_TRIP_MS, easing: easeInOut, lerp: lerpVec3 },
        (position) => setPose(ferry, { position }),
      );
    const stop = wait(FERRY_STOP_MS);
    return concat(stop, sail(from, to), stop, sail(to, from)).pipe(repeat());
  }).subscribe();

  const { center, radius } = TURNTABLE;
  const turntable = addMover(
    level,
    'turntable',
    center,
    discShape(level, radius, TURNTABLE.height),
  );
  level.time.ticks({ name: 'turntable' }).subscribe(({ time }) => {
    const rotation = rotationAround(UP, time * TURN_RADIANS_PER_MS);
    setPose(turntable, { position: center, rotation });
  });
}
