// Time effects, such as slow motion. An effect turns a parent's deltas into factors on a timeline's
// speed. `EffectStack` runs the effects of one timeline.
export { curve, type CurveKey, type CurveOptions } from './curve';
export { EffectStack, RunningEffect, type TimeEffect } from './effect-stack';
export { comingFactors } from './forecast';
export { pulse, type PulseOptions } from './pulse';
export { ramp, type RampOptions } from './ramp';
export { slowMotion, type SlowMotionOptions } from './slow-motion';
