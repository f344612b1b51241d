export { isBackgroundFrame, runBackgroundFrame } from './background-frame';
export { easeIn, easeInOut, easeOut, type Easing, linear } from './easing';
export { intercept } from './intercept';
export { median } from './median';
export { inherited, override, setInherited } from './override';
export { RateLimiter } from './rate-limiter';
export { isReservedKey, reserveKeys } from './reserved-keys';
export { RingBuffer } from './ring-buffer';
