// Draws a column table as thin instances, with culling and levels of detail. Start at
// draw-crowd.ts. A `Crowd` culls to a `CrowdView`, and shows each batch through a `CrowdLevel`.
export type { CrowdOptions } from './config';
export type { CrowdFrame, PickLike } from './crowd';
export { drawCrowd } from './draw-crowd';
export type { CrowdCameraLike, CrowdMeshLike } from './internals';
