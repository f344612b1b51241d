// The order in which a loop's slots run: listing it, and stepping through it.

export { listSlots, type SlotInfo } from './list-slots';
export { createSlotStepper, type SlotStepper } from './slot-stepper';
