export type { SyncedTime } from './clock-types';
export { ClockNode } from './synced-clock';
