export { easeIn, easeInOut, easeOut, type Easing, linear } from '../internal/easing';
export { lerp } from './lerp';
export { lerpByKey } from './lerp-by-key';
export { lerpPose, type Pose } from './pose';
export { axisAngle, slerp, type Quat } from './quat';
export { lerpVec3, type Vec3 } from './vec3';

/** Arithmetic on {@link Fixed} numbers, which gives the same bits in every engine. */
export * as fixed from './fixed';
export type { Fixed, FixedVec3 } from './fixed-range';
/** Arithmetic on vectors of {@link Fixed} numbers. */
export * as fixedVec3 from './fixed-vec3';
export type { RandomState } from './pcg32';
export { createRandom, type Random, restoreRandom } from './random';

export { hashData } from './hash-data';
export { xxHash32 } from './xx-hash';
