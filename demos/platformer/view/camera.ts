import { Camera, type Scene, TargetCamera, Vector3 } from 'babylonjs';
import { map, switchMap, withLatestFrom } from 'rxjs';
import { damp, type Loop } from 'tickstream';
import { lerpVec3, type Vec3 } from 'tickstream/math';
import type { Game } from '../game';
import type { Course } from '../rules/course';
import { distance, vector } from '../rules/vectors';
import { castRay } from './rays';

/** The point that the camera looks at, and how far from that point it stands. */
interface Framing {
  readonly focus: Vec3;
  readonly range: number;
}

const RANGE_M = { usual: 8.5, boss: 11.5 };
/** A focus that moves further than this in one frame has jumped to a checkpoint. */
const CUT_M = 8;

/** One camera for both players. It glides after the heroes, and turns with the mouse at once. */
export function followHeroes(loop: Loop, { course$, aim }: Game, scene: Scene): void {
  const camera = new TargetCamera('camera', Vector3.Zero(), scene);
  [camera.minZ, camera.maxZ] = [0.5, 400];

  course$
    .pipe(
      switchMap((course) => course.time.frames({ name: 'framing' }).pipe(map(() => frame(course)))),
      damp(loop.real, lerpFraming, {
        halfLife: 90,
        teleport: (from, to) => distance(from.focus, to.focus) > CUT_M,
      }),
      withLatestFrom(aim.frame$),
    )
    .subscribe(([{ focus, range }, { yaw, pitch }]) => {
      camera.rotation.set(-pitch, yaw, 0);
      const back = new Vector3(-Math.sin(yaw), -Math.tan(pitch), -Math.cos(yaw)).normalize();
      const [from, to] = [vector(focus), vector(focus).add(back.scale(range))];
      // The camera stays out of the islands. A ball that flies past does not move it.
      const { body, hitPointWorld } = castRay(scene, from, to);
      const isBlocked = body?.transformNode.name === 'island';
      camera.position = isBlocked ? hitPointWorld.subtract(back.scale(0.6)) : to;

      // A tall screen shows as much to the sides as a square one.
      const isTall = scene.getEngine().getAspectRatio(camera) < 1;
      camera.fovMode = isTall ? Camera.FOVMODE_HORIZONTAL_FIXED : Camera.FOVMODE_VERTICAL_FIXED;
      camera.fov = isTall ? 0.85 : 0.95;
    });
}

/** In a frame, the nodes are where they are drawn. */
function frame({ heroes, boss }: Course): Framing {
  const [first, last] = [heroes[0]!.node.position, heroes.at(-1)!.node.position];
  const focus = Vector3.Center(first, last).addInPlaceFromFloats(0, 1.2, 0);
  const range = boss.mood === 'asleep' ? RANGE_M.usual : RANGE_M.boss;
  return { focus, range: range + 0.5 * distance(first, last) };
}

function lerpFraming(from: Framing, to: Framing, alpha: number): Framing {
  const range = from.range + (to.range - from.range) * alpha;
  return { focus: lerpVec3(from.focus, to.focus, alpha), range };
}
