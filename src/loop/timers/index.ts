// Helpers that wait on a timeline's time: `timerAt`, tweens and cooldowns. The scheduler underneath
// them is in time/scheduler.
export { type Cooldown, createCooldown } from './cooldown';
export { timerAt } from './timer-at';
export { tween, type TweenOptions } from './tween';
