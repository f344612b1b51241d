// The overlay's view of an online match: graphs of its network, and controls that worsen its link.
// Start at network-view.ts. link-conditioner.ts and network-history.ts do the work, and need no page.
// Both reach the match through its `NetworkProbe`, in src/net/probe.

export { type NetworkView, networkView } from './network-view';
