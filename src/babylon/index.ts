// The Babylon.js adapter. It imports nothing from Babylon, and takes your objects. Start at
// engine/, which drives a loop and renders its scenes.

export type { Character, CharacterControllerLike } from './characters';
export type { Collision, Trigger } from './collisions';
export {
  type CrowdCameraLike,
  type CrowdFrame,
  type CrowdMeshLike,
  type CrowdOptions,
  drawCrowd,
  type PickLike,
} from './crowd';
export { engineClock, type EngineLike, renderScene, type SceneLike } from './engine';
export type { BodyLike, PhysicsSceneLike } from './havok';
export { bindParticlesToZones, rewindBody } from './local-time';
export { applyPose, bindEntities, type EntityBinding, type NodeLike, setPose } from './nodes';
export { type BabylonObservable, type DisposableLike, disposed, fromBabylon } from './observables';
export {
  type CanvasSize,
  connectToPage,
  type MessageScopeLike,
  type PageLink,
  type Presence,
  type ResizableEngineLike,
  resizeEngine,
  type ResizeEngineOptions,
  runOnWorker,
  type RunOnWorkerOptions,
  type WorkerLink,
} from './offscreen';
export { createPhysics, type Physics, type PhysicsOptions } from './physics';
export {
  batchStatic,
  type Draw,
  type DrawableLike,
  drawCommands,
  drawOnce,
  levelOfDetail,
  type LevelOfDetailOptions,
  type MatrixLike,
  type OccludableLike,
  occlusion,
  type PlacedLike,
  type RenderCommand,
  type SceneryLike,
  showLevel,
  type StaticBatch,
  type SwitchableLike,
  type ViewpointLike,
} from './rendering';
export {
  type AnimationGroupLike,
  bindAnimation,
  bindParticles,
  bindSound,
  type ClipLike,
  crossFade,
  type CrossFadeOptions,
  type ParticleSystemLike,
  type SoundLike,
} from './time';
