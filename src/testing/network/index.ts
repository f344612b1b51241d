// A seeded, simulated network. Start at network.ts. A network has routes, a route carries
// connections, and each direction of a connection is a `SimulatedLink`, which applies the route's
// conditions.

export type { Conditions } from './conditions';
export { createNetwork, type Network, type NetworkOptions } from './network';
export type { Route } from './route';
