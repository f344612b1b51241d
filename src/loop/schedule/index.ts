export {
  frameEnded,
  frameStarted,
  type LoopObserver,
  LoopObservers,
  slotEnded,
  slotStarted,
  type Stage,
  tickEnded,
  tickHeld,
  tickStarted,
} from './observers';
export { Schedule, type TickChannel } from './schedule';
export {
  FRAME_PHASES,
  type FramePhase,
  readSlot,
  type ResolvedSlot,
  type Slot,
  TICK_PHASES,
  type TickPhase,
} from './slot';
export { requireKnownSlot, SLOT_OPTIONS } from './slot-options';
