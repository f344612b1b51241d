export {
  CorrectionSmoother,
  exceeds,
  type PoseGap,
  readEasing,
  readGap,
} from './correction-smoother';
export { Handovers } from './handovers';
export {
  ALPHA_STEPS,
  createSnapshotBuffer,
  InterpolationBuffer,
  readBufferOptions,
  type SnapshotBuffer,
  type SnapshotBufferOptions,
} from './snapshot-buffer';
