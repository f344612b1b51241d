// The types and small helpers through which physics/, collisions/ and characters/ reach into
// Babylon's Havok plugin. havok.ts describes the plugin, and hierarchy.ts converts between world
// and parent space.
export { nodePositionOf, readBodyTransform } from './body-pose';
export {
  ACTION,
  ANIMATED,
  type BodyId,
  type BodyInstance,
  type BodyLike,
  type BodyNode,
  type ContactPoint,
  DYNAMIC,
  type Havok,
  type HavokBody,
  type HavokEvent,
  type HavokPose,
  idOf,
  instancesOf,
  isAwake,
  type PhysicsSceneLike,
  type Quaternion,
  refreshWorldMatrices,
  type Region,
  requireBody,
  requireWorld,
  type SceneNode,
  STATIC,
  TELEPORT,
  type ThinMesh,
  type Triple,
  type Vector,
  type World,
} from './havok';
export {
  hasAncestorBody,
  nestedBodies,
  parentsFirst,
  readWorldTransform,
  refreshParents,
  syncNested,
  type Transform,
  writeWorldTransform,
} from './hierarchy';
