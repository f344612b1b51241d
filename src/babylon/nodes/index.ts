export { applyPose } from './apply-pose';
export { bindEntities, type EntityBinding } from './bind-entities';
export { type NodeLike, setPose, writePose } from './set-pose';
