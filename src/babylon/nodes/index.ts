// Writes game state to scene nodes: a pose to one node (apply-pose.ts), and a list of entities to a
// view for each (bind-entities.ts).
export { applyPose, type NodeLike, requirePose, setPose, writePose } from './apply-pose';
export { bindEntities, type EntityBinding } from './bind-entities';
