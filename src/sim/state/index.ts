export { copyState, hashState, mapState } from './copy-state';
export { CustomStateStore } from './custom-state-store';
export { PlainKeeper } from './plain-state-store';
export type { StateStore } from './state-store';
