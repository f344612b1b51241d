export { applyPose } from './nodes/apply-pose';
export { bindEntities, type EntityBinding } from './nodes/bind-entities';
export { disposed, type DisposableLike } from './observables/disposed';
export { engineClock, type EngineLike } from './engine/engine-clock';
export { fromBabylon, type BabylonObservable } from './observables/from-babylon';
export { renderScene, type SceneLike } from './engine/render-scene';
export { type NodeLike, setPose } from './nodes/set-pose';
export { type AnimationGroupLike, bindAnimation } from './time/bind-animation';
export { bindParticles, type ParticleSystemLike } from './time/bind-particles';
export { bindSound, type SoundLike } from './time/bind-sound';
export { createPhysics } from './physics/physics';
export type {
  BodyLike,
  Collision,
  Physics,
  PhysicsOptions,
  PhysicsSceneLike,
  Trigger,
} from './physics/physics-types';
export { runOnWorker, type RunOnWorkerOptions, type WorkerLink } from './offscreen/page';
export type { CanvasSize, MessageScopeLike, Presence } from './offscreen/protocol';
export {
  type ResizableEngineLike,
  resizeEngine,
  type ResizeEngineOptions,
} from './offscreen/resize';
export { connectToPage, type PageLink } from './offscreen/worker';
export { batchStatic, type SceneryLike, type StaticBatch } from './rendering/batch-static';
export { drawCommands, type RenderCommand } from './rendering/draw-commands';
export { type Draw, type DrawableLike, drawOnce, type MatrixLike } from './rendering/draw-once';
export {
  levelOfDetail,
  type LevelOfDetailOptions,
  type PlacedLike,
  type ViewpointLike,
} from './rendering/level-of-detail';
export { occlusion } from './rendering/occlusion';
export type { OccludableLike } from './rendering/occlusion-types';
export { showLevel, type SwitchableLike } from './rendering/show-level';
export type {
  CrowdCameraLike,
  CrowdFrame,
  CrowdMeshLike,
  CrowdOptions,
  PickLike,
} from './crowd/crowd-types';
export { drawCrowd } from './crowd/draw-crowd';
