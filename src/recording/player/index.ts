// Plays a recording on a loop. Start at player.ts, which runs the frames. recorded-world.ts gives
// the game what came from outside, requests.ts pairs its subscriptions and reads with the
// recorded ones, inner-speeds.ts gives back a view's pauses, and
// checksums.ts finds where the game first differs.

export type { Divergence } from './checksums';
export { addFirstHold } from './first-hold';
export { needsViewPauses } from './inner-speeds';
export { Player, RECORDED_HOLD } from './player';
export { RecordedWorld, type SendInput, TOOL_PAUSE } from './recorded-world';
