export { damp, type DampOptions } from './damp';
export { interpolate, type InterpolateOptions } from './interpolate';
export { onFrame, type OnFrameOptions } from './on-frame';
export { onTick, type OnTickOptions } from './on-tick';
export { withEvents } from './with-events';
