// Operators that carry values between the outside, ticks and frames: `onTick` into the rules, and
// `onFrame`, `interpolate` and `damp` out to the picture.
export { damp, type DampOptions } from './damp';
export { interpolate, type InterpolateOptions } from './interpolate';
export { onFrame, type OnFrameOptions } from './on-frame';
export { onTick, type OnTickOptions } from './on-tick';
export { TickBlend } from './tick-blend';
export { withEvents } from './with-events';
