export { curve, type CurveOptions } from './curve';
export { EffectStack, type TimeEffect } from './effect-stack';
export type { CurveKey } from './keyframes';
export { pulse, type PulseOptions } from './pulse';
export { ramp, type RampOptions } from './ramp';
export { slowMotion, type SlowMotionOptions } from './slow-motion';
