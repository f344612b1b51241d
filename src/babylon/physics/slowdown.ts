// Contacts carry pushes over from one step to the next. A stack is pressed together by a few
// millimetres, and springs back once a slowdown takes its weight away. That push belongs to the time
// before the slowdown. Read in the slowed time it would be 1/s times as strong, and throw the stack
// into the air. So contacts may carry a resting body, and pass on the speed of moving neighbours,
// but no more. The velocity that the body brought into the step is never touched.
import type { Vector } from '../havok';
import { type Island, type Motion, pushOf, upOf } from './motion';

/** A scale that changes by more than this factor in one tick changes suddenly. */
const SUDDEN_SLOWDOWN_RATIO = 1.5;
/** A tall stack springs back by a sixth in each step, so after this many ticks nothing is left. */
const SPRING_BACK_TICKS = 60;
/** A stack springs back more slowly than this, in the world's time. */
const SPRING_BACK_METRES_PER_SECOND = 0.5;
/** A body that is slower than this, in its own time, counts as resting. */
const RESTING_METRES_PER_SECOND = 0.5;
/** An elastic hit by a much heavier body gives this many times that body's speed. */
const MAX_HIT_GAIN = 2;

type Reach = Motion['reach'];

/** Follows one body's scale, and which of its instances have rested since it last slowed down. */
export class SlowdownTracker {
  #scale = 1;
  #scaleBefore = 1;
  #ticksSinceSlowdown = Infinity;
  /** The thin instances, or the body at index 0, that have rested ever since the slowdown. */
  readonly #resting = new Map<number, Reach>();

  /** Whether pushes from before a slowdown may reach the body in this tick. */
  get isCorrecting(): boolean {
    return this.#ticksSinceSlowdown < SPRING_BACK_TICKS && this.#scale < this.#scaleBefore;
  }

  /** Whether this is the first tick of a sudden slowdown. */
  get hasJustSlowed(): boolean {
    return this.#ticksSinceSlowdown === 0;
  }

  /** Records the scale of a tick in which the body moves. */
  recordScale(scale: number): void {
    this.#ticksSinceSlowdown++;
    if (this.#scale > SUDDEN_SLOWDOWN_RATIO * scale) {
      this.#scaleBefore = this.#scale;
      this.#ticksSinceSlowdown = 0;
    }
    this.#scale = scale;
  }

  /** Records the velocity with which an instance began this tick, and describes its slowdown. */
  track(index: number, velocity: Vector): Pick<Motion, 'oldScale' | 'isResting' | 'reach'> {
    const reach = this.#resting.get(index) ?? { sideways: 0, up: 0 };
    if (velocity.length() > RESTING_METRES_PER_SECOND) this.#resting.delete(index);
    else if (this.hasJustSlowed) this.#resting.set(index, reach);
    const oldScale = this.hasJustSlowed ? this.#scaleBefore : this.#scale;
    return { oldScale, isResting: this.#resting.has(index), reach };
  }
}

/** Takes the spring back out of the velocities of an island's resting bodies. */
export function absorbSpringBack({ motions, pairs }: Island): void {
  const reach = { sideways: 0, up: 0 };
  for (const [a, b] of pairs) {
    extendReach(reach, a, b);
    extendReach(reach, b, a);
  }
  for (const motion of motions) {
    if (!motion.isResting) continue;
    const [sideways, up] = [reach.sideways / motion.oldScale, reach.up / motion.oldScale];
    // Havok stops a body in one step and bounces it in the next, when the hitter has slowed already.
    limitPush(motion, {
      sideways: Math.max(sideways, motion.reach.sideways),
      up: Math.max(up, motion.reach.up),
    });
    Object.assign(motion.reach, { sideways, up });
  }
}

/** Raises `reach` to the speed, in the world's time, that `hitter` can give to `target`. */
function extendReach(reach: Reach, hitter: Motion, target: Motion): void {
  const direction = target.centre.subtract(hitter.centre).normalize();
  const velocity = hitter.before.linear.scale(hitter.oldScale);
  const up = upOf(target);
  const rise = direction.dot(up);
  // A slow body may only be springing back itself, and must not feed that back into its stack.
  const isDriven =
    hitter.mass === Infinity || hitter.before.linear.length() > RESTING_METRES_PER_SECOND;
  const sideways = isDriven
    ? velocity.length()
    : Math.abs(velocity.dot(direction)) * Math.sqrt(Math.max(0, 1 - rise * rise));
  reach.sideways = Math.max(reach.sideways, MAX_HIT_GAIN * sideways);
  if (isDriven) {
    const lift = Math.max(velocity.dot(up), Math.max(0, velocity.dot(direction)) * rise);
    reach.up = Math.max(reach.up, MAX_HIT_GAIN * lift);
  } else if (hitter.isResting && rise > 0) reach.up = Math.max(reach.up, velocity.dot(up));
}

/** @param reach - The speed that neighbours can give the body, in its own time. */
function limitPush(motion: Motion, reach: Reach): void {
  const { free, after, scale } = motion;
  const [push, up] = [pushOf(motion), upOf(motion)];
  const lift = push.linear.dot(up);
  const allowed = Math.max(0, reach.up - free.linear.dot(up));
  if (lift <= allowed || after.linear.dot(up) * scale > SPRING_BACK_METRES_PER_SECOND) return;

  // Friction and shaking grow with the push from below, so they are cut by the same factor.
  const sideways = push.linear.subtract(up.scale(lift));
  const speed = sideways.length();
  const kept = speed <= reach.sideways ? 1 : Math.max(allowed / lift, reach.sideways / speed);
  motion.after = {
    linear: free.linear.add(up.scale(allowed)).add(sideways.scale(kept)),
    angular: free.angular.add(push.angular.scale(speed > 0 ? kept : allowed / lift)),
  };
}
