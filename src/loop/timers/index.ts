// Helpers that wait on a timeline's time: `timerAt`, tweens and cooldowns. The scheduler underneath
// them is in time/scheduler. Scripts share the tween's curve, and its way of ending inside a tick.
export { runAt, runContinuation } from './continuation';
export { type Cooldown, createCooldown } from './cooldown';
export { timerAt } from './timer-at';
export { tween, type TweenOptions } from './tween';
export { tweenCurve } from './tween-curve';
