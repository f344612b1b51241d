export { exceeds, type PoseGap, readEasing, readGap, Smoother } from './correction-smoother';
export { Handovers } from './handovers';
export {
  ALPHA_STEPS,
  createSnapshotBuffer,
  readBufferOptions,
  type SnapshotBuffer,
  SnapshotBufferNode,
  type SnapshotBufferOptions,
} from './snapshot-buffer';
