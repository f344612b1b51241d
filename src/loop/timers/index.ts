export { type Cooldown, createCooldown } from './cooldown';
export { timerAt } from './timer-at';
export { tween, type TweenOptions } from './tween';
