export { easeIn, easeInOut, easeOut, type Easing, linear } from '../internal/easing';
export { lerp } from './lerp';
export { lerpByKey } from './lerp-by-key';
export { lerpPose, type Pose } from './pose';
export { axisAngle, slerp, type Quat } from './quat';
export { lerpVec3, type Vec3 } from './vec3';
