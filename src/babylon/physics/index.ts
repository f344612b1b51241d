export { createPhysics } from './physics';
export type { Physics, PhysicsOptions } from './physics-types';
