import { fail } from '../../internal/validate';
import { type Quat, slerp } from './quat';
import { lerpVec3, type Vec3 } from './vec3';

/**
 * A body's position, with an optional rotation and scale. A game's state may extend a pose with
 * fields of its own.
 */
export interface Pose {
  readonly position: Vec3;
  readonly rotation?: Quat;
  readonly scale?: Vec3;
}

/**
 * A new pose, `alpha` of the way from `from` to `to`: position and scale along a straight line,
 * rotation along the shortest arc. The result has the parts that `to` has. A part that `from` lacks
 * is taken from `to` unblended.
 *
 *     states$.pipe(interpolate(loop, lerpPose))
 */
export function lerpPose(from: Pose, to: Pose, alpha: number): Pose {
  if (!from?.position) fail('lerpPose', 'from', 'a pose with a position', from);
  if (!to?.position) fail('lerpPose', 'to', 'a pose with a position', to);

  const pose: { -readonly [Part in keyof Pose]: Pose[Part] } = {
    position: lerpVec3(from.position, to.position, alpha),
  };
  if (to.rotation) pose.rotation = slerp(from.rotation ?? to.rotation, to.rotation, alpha);
  if (to.scale) pose.scale = lerpVec3(from.scale ?? to.scale, to.scale, alpha);
  return pose;
}
