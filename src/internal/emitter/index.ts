export { type Audience, forEachOrReport, join } from './audience';
export { Emitter } from './emitter';
export { type CloseReason, COMPLETED, Lifetime } from './lifetime';
export { ReentrancyQueue } from './reentrancy-queue';
export { reportUnhandledError, tryOrReport } from './report';
export { ValueEmitter } from './value-emitter';
