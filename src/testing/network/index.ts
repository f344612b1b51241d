// A seeded, simulated network. Start at network.ts. A network has routes, a route carries
// connections, and each direction of a connection is a `SimulatedLink`, which applies the route's
// conditions. The overlay worsens a running match with live-route.ts.

export type { Conditions } from './conditions';
export { createLiveRoute } from './live-route';
export { createNetwork, type Network, type NetworkOptions } from './network';
export type { Route } from './route';
