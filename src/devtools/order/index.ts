// The order in which a loop's slots run.

export { type ListedSlot, listSlots } from './list-slots';
