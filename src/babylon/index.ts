export { applyPose } from './apply-pose';
export { bindEntities, type EntityBinding } from './bind-entities';
export { disposed, type DisposableLike } from './disposed';
export { engineClock, type EngineLike } from './engine-clock';
export { fromBabylon, type BabylonObservable } from './from-babylon';
export { renderScene, type SceneLike } from './render-scene';
export { type NodeLike, setPose } from './set-pose';
export { type AnimationGroupLike, bindAnimation } from './bind-animation';
export { bindParticles, type ParticleSystemLike } from './bind-particles';
export { bindSound, type SoundLike } from './bind-sound';
export { createPhysics } from './physics';
export type {
  BodyLike,
  Collision,
  Physics,
  PhysicsOptions,
  PhysicsSceneLike,
  Trigger,
} from './physics-types';
export { runOnWorker, type RunOnWorkerOptions, type WorkerLink } from './offscreen-page';
export type { CanvasSize, MessageScopeLike, Presence } from './offscreen-protocol';
export {
  type ResizableEngineLike,
  resizeEngine,
  type ResizeEngineOptions,
} from './offscreen-resize';
export { connectToPage, type PageLink } from './offscreen-worker';
export { batchStatic, type SceneryLike, type StaticBatch } from './batch-static';
export { drawCommands, type RenderCommand } from './draw-commands';
export { type Draw, type DrawableLike, drawOnce, type MatrixLike } from './draw-once';
export {
  levelOfDetail,
  type LevelOfDetailOptions,
  type PlacedLike,
  type ViewpointLike,
} from './level-of-detail';
export { occlusion } from './occlusion';
export type { OccludableLike } from './occlusion-types';
export { showLevel, type SwitchableLike } from './show-level';
export type {
  CrowdCameraLike,
  CrowdFrame,
  CrowdMeshLike,
  CrowdOptions,
  PickLike,
} from './crowd-types';
export { drawCrowd } from './draw-crowd';
