export {
  frameEnded,
  frameStarted,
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
  frameSlot,
  requireKnownSlot,
  type ResolvedSlot,
  type Slot,
  SLOT_OPTIONS,
  TICK_PHASES,
  type TickPhase,
  tickSlot,
} from './slot';
