export { servePeers } from './serve-peers';
