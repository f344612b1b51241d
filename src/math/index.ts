export { easeIn, easeInOut, easeOut, type Easing, linear } from '../internal/util/easing';
export { lerp } from './geometry/lerp';
export { lerpByKey } from './geometry/lerp-by-key';
export { lerpPose, type Pose } from './geometry/pose';
export { axisAngle, slerp, type Quat } from './geometry/quat';
export { lerpVec3, type Vec3 } from './geometry/vec3';

/** Arithmetic on {@link Fixed} numbers, which gives the same bits in every engine. */
export * as fixed from './fixed/fixed';
export type { Fixed, FixedVec3 } from './fixed/range';
/** Arithmetic on vectors of {@link Fixed} numbers. */
export * as fixedVec3 from './fixed/fixed-vec3';
export type { RandomState } from './random/pcg32';
export { createRandom, type Random, restoreRandom } from './random/random';

export { hashData } from './hash/hash-data';
export { xxHash32 } from './hash/xx-hash';
