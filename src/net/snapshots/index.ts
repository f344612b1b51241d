export { readView, requirePlainState, returnsIn, View, Viewpoint } from './client-snapshot';
export type { Return } from './returns';
