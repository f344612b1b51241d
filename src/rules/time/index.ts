// Operators that wait. Each opens a `timer` as a branch, so timer.ts alone saves a due time.

export { auditTime } from './audit-time';
export { bufferTime } from './buffer-time';
export { debounceTime } from './debounce-time';
export { delay } from './delay';
export { throttleTime } from './throttle-time';
export { timeout } from './timeout';
export { interval, timer } from './timer';
