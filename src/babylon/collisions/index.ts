// Turns Havok's reports of contact points and trigger shapes into events for pairs of bodies, in
// which every start has exactly one end. Start at physics-events.ts.
export type { Collision, Trigger } from './pairs';
export { PhysicsEvents } from './physics-events';
