export { Emitter } from './emitter';
export { type CloseReason, COMPLETED, Lifetime } from './lifetime';
export { ReentrancyQueue } from './reentrancy-queue';
export { forEachOrReport, reportUnhandledError, tryOrReport } from './report';
export { subscribeFor } from './subscribe-for';
export { ValueEmitter } from './value-emitter';
