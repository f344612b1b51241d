// How the library notifies subscribers: `Emitter` sends values to many, `Lifetime` ends streams
// together, and `subscribeFor` wires an operator to its sources.
export { Emitter } from './emitter';
export { Lifetime } from './lifetime';
export { ReentrancyQueue } from './reentrancy-queue';
export { forEachOrReport, reportUnhandledError, tryOrReport } from './report';
export { throwUnhandled } from './rethrow-unhandled';
export { type CloseReason, COMPLETED, StreamSet } from './stream-set';
export { subscribeFor } from './subscribe-for';
export { ValueEmitter } from './value-emitter';
