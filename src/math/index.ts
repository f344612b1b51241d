// Numbers for games: blending in geometry/, and trigonometry, fixed point, seeded random numbers
// and hashes that give the same bits in every engine.

export { atan2, cos, exp, hypot, log, pow, sin, tan } from '../internal/portable-math';
export { easeIn, easeInOut, easeOut, type Easing, linear } from '../internal/util';
export { type Fixed, fixed, type FixedVec3, fixedVec3 } from './fixed';
export {
  axisAngle,
  lerp,
  lerpAngle,
  lerpByKey,
  lerpPose,
  lerpVec3,
  type Pose,
  type Quat,
  rotationAround,
  slerp,
  type Vec3,
} from './geometry';
export { hashData, xxHash32 } from './hash';
export { createRandom, type Random, type RandomState, restoreRandom } from './random';
