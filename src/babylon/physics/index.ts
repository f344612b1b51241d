// Steps Havok in a timeline's ticks, and draws its bodies interpolated. Start at physics.ts, then
// stepper.ts. dilation.ts runs a body in another timeline's time, and rebound.ts, recoil.ts,
// slowdown.ts and weak-gravity.ts keep contacts right while it does, with motion.ts.
export { createPhysics, type Physics, type PhysicsOptions } from './physics';
