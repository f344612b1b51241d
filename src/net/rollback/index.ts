export { MAX_PEERS } from './peer-protocol';
export { rollback } from './rollback';
export type {
  Desync,
  PeerMatch,
  Peers,
  PeerStats,
  PeerStatus,
  RollbackOptions,
} from './rollback-types';
