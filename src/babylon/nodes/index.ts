export { applyPose, type NodeLike, setPose, writePose } from './apply-pose';
export { bindEntities, type EntityBinding } from './bind-entities';
