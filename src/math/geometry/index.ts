// Vectors, quaternions and poses as plain data, and the functions that blend them. Start at
// pose.ts.

export { lerp } from './lerp';
export { lerpAngle } from './lerp-angle';
export { lerpByKey } from './lerp-by-key';
export { lerpPose, type Pose } from './pose';
export {
  angleOf,
  axisAngle,
  IDENTITY,
  invert,
  multiply,
  type Quat,
  rotationAround,
  slerp,
} from './quat';
export { addScaled, cross, dot, lerpVec3, type Vec3 } from './vec3';
