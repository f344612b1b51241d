export { type Audience, join, tell } from './audience';
export { SubscriberList } from './emitter';
export { COMPLETED, type Ending, Lifetime } from './lifetime';
export { Serial } from './reentrancy-queue';
export { guard, report } from './report';
export { Cell } from './value-emitter';
