export { SyncError, type SyncFault, type SyncWarning } from './sync-error';
export { type SyncReport, syncTest, type SyncTestOptions } from './sync-test';
