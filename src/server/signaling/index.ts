export type { PeerServerLimits } from './lobby-registry';
export { type PeerServer, servePeers, type ServePeersOptions } from './serve-peers';
