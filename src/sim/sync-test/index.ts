export { SyncError, type SyncFault } from './sync-error';
export { type SyncReport, syncTest, type SyncTestOptions, type SyncWarning } from './sync-test';
