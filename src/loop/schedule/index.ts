// The order of the subscribers within a tick or a frame. A slot declares a place, `Schedule` sorts
// the slots and calls them, and observers.ts is the seam through which tools watch.
// error-site.ts tells an error which slot it came from.
export type { Entry, TickChannel } from './entry';
export { enterSite, type SiteOwner, siteOf, watchErrors } from './error-site';
export { type LoopObserver, LoopObservers, type SlotArranger, type Stage } from './observers';
export { relaySystems } from './relay-systems';
export { byOrder, runningOrder, type Sortable } from './running-order';
export { Schedule } from './schedule';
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
