export { lerp } from './lerp';
export { lerpByKey } from './lerp-by-key';
export { lerpPose, type Pose } from './pose';
export { angleOf, axisAngle, IDENTITY, invert, multiply, type Quat, slerp } from './quat';
export { addScaled, cross, dot, lerpVec3, type Vec3 } from './vec3';
