// Copies, compares and prints the values that a test records. Start at snapshot.ts.

export { type Difference, findDifference } from './difference';
export { show, showError } from './show';
export { ObjectSnapshot, type Snapshot, snapshot } from './snapshot';
