export { copyState, hashState, mapState } from './copy-state';
export { HookKeeper } from './custom-state-store';
export { PlainKeeper } from './plain-state-store';
export type { Keeper } from './state-store';
