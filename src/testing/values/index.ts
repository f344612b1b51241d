export { type Difference, findDifference } from './difference';
export { show, showError } from './show';
export { type Snapshot, snapshot } from './snapshot';
