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
export { requirePlainMesh } from './require-mesh';
export { showLevel, type SwitchableLike } from './show-level';
export { setThinMatrices } from './thin-matrices';
