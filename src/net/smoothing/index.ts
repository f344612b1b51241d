// Makes networked entities move smoothly. snapshot-buffer.ts interpolates the remote ones, a little
// in the past. correction-smoother.ts eases out mispredictions, and handovers.ts cross-fades an
// entity between prediction and snapshots when its owner changes. rides.ts keeps a rider on its
// parent, when only one of the two is predicted. eased-picture.ts joins those parts for a peer.

export {
  CorrectionSmoother,
  exceeds,
  type PoseGap,
  readEasing,
  readGap,
} from './correction-smoother';
export { EasedPicture } from './eased-picture';
export { Handovers } from './handovers';
export { Rides } from './rides';
export {
  ALPHA_STEPS,
  createSnapshotBuffer,
  InterpolationBuffer,
  readBufferOptions,
  type SnapshotBuffer,
  type SnapshotBufferOptions,
} from './snapshot-buffer';
