// Four independent ways to draw less: batch-static.ts merges scenery, level-of-detail.ts picks a
// mesh by distance, occlusion.ts skips hidden meshes, and draw-commands.ts batches one-frame
// copies.
export { batchStatic, type SceneryLike, type StaticBatch } from './batch-static';
export {
  type Draw,
  type DrawableLike,
  drawCommands,
  drawOnce,
  type MatrixLike,
  type RenderCommand,
} from './draw-commands';
export {
  levelOfDetail,
  type LevelOfDetailOptions,
  type PlacedLike,
  type ViewpointLike,
} from './level-of-detail';
export { occlusion } from './occlusion';
export type { OccludableLike } from './occlusion-internals';
export { requirePlainMesh, requireThinInstances } from './require-mesh';
export { showLevel, type SwitchableLike } from './show-level';
