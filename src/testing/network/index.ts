export { createNetwork } from './network';
export type { Conditions, Network, NetworkOptions, Route } from './network-types';
