// Small helpers that several layers share, and that know nothing of the loop.
export { isBackgroundFrame, runBackgroundFrame } from './background-frame';
export { easeIn, easeInOut, easeOut, type Easing, linear } from './easing';
export { escapeCharacter } from './escape-character';
export { median } from './median';
export { nearestName } from './nearest-name';
export { inherited, intercept, override, setInherited } from './override';
export { isPromiseLike } from './promise-like';
export { RateLimiter } from './rate-limiter';
export { isReservedKey, reserveKeys } from './reserved-keys';
export { RingBuffer } from './ring-buffer';
