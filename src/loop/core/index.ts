export { type Arrival, arrive, isDue } from './clock-readings';
export { createLoop } from './create-loop';
export { afterCancellation } from './disposal';
export { LoopNode, requireLoop } from './loop';
export { realTimeOf, rootOf } from './roots';
export { type Commons, TickGroup } from './tick-group';
export { afterDisposal, requireTimeSource, TimeNode } from './timeline';
export { isHalted, TimelineNode } from './timeline-node';
export type { Loop, LoopOptions, Timeline, TimeSource } from './types';
