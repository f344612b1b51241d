// Steps Havok in a timeline's ticks, and draws its bodies interpolated. Start at physics.ts, then
// stepper.ts. body-times.ts says whose time a body runs on, and dilation.ts runs it in that time.
// rebound.ts, recoil.ts, shove.ts, slowdown.ts and weak-gravity.ts keep contacts right while it does,
// with motion.ts.
export { type PhysicsInternals, requirePhysics, requireSameTicks } from './internals';
export { createPhysics, type Physics, type PhysicsOptions } from './physics';
