export type { Collision, Trigger } from './pairs';
export { PhysicsEvents } from './physics-events';
