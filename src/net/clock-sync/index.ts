export { SyncedClock, type SyncedTime } from './synced-clock';
