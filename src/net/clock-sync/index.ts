export type { SyncedTime } from './clock-types';
export { SyncedClock } from './synced-clock';
