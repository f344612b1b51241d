export type {
  CrowdCameraLike,
  CrowdFrame,
  CrowdMeshLike,
  CrowdOptions,
  PickLike,
} from './crowd-types';
export { drawCrowd } from './draw-crowd';
