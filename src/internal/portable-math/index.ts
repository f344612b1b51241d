// Elementary functions that give the same bits in every engine. The language leaves the last bits
// of `Math.sin`, `**` and their kin to the engine, but defines +, -, *, / and the square root
// exactly, so these functions use nothing else. Each one reduces its argument to a small range and
// sums a Taylor series there.
//
// Replays and saved matches depend on every bit of the results. Never change a constant or the
// order of two operations, even to gain accuracy.
export { atan2 } from './atan2';
export { exp } from './exp';
export { hypot } from './hypot';
export { log } from './log';
export { pow } from './pow';
export { cos, sin, tan } from './trig';
