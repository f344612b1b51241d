// A snapshot's items on the wire. Each collection is a series of runs, which build its list from the
// list in the base snapshot. A run starts with one number: its count and its kind.
//
//     base   a  b  c  d  e
//     next   a  b' d  e  f        KEEP 1, CHANGE 1, SEEK +1, KEEP 2, ADD 1, END

/** The collection is complete. What is left of the base has gone. */
export const END = 0;
/** The base's next items are unchanged. */
export const KEEP = 1;
/** The base's next items may have changed, but the link has no room for that now. */
export const WAIT = 2;
/** The base's next items have changed. Each one's change follows. */
export const CHANGE = 3;
/**
 * New items follow, each with its shape and its values. A shape is 0 and an outline, or 1 more than
 * the place of an item with the same shape, among the base's items and then the list's own.
 */
export const ADD = 4;
/** Moves in the base by the count, which has a sign. No item of the base may be used twice. */
export const SEEK = 5;

export const RUN_KINDS = 6;
