export type { CrowdOptions } from './config';
export type { CrowdFrame, PickLike } from './crowd';
export { drawCrowd } from './draw-crowd';
export type { CrowdCameraLike, CrowdMeshLike } from './internals';
