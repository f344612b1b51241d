export { createPhysics, type Physics, type PhysicsOptions } from './physics';
