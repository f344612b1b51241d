export {
  ClientSnapshot,
  readView,
  requirePlainState,
  returnsIn,
  Viewpoint,
} from './client-snapshot';
export type { Return } from './returns';
