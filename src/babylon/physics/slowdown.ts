// Contacts carry pushes over from one step to the next. A ball that is about to touch the ground
// has its rebound ready, though rebound.ts has seen no impact yet. A stack is pressed together by a
// few millimetres, and springs back once its weight is gone. Those pushes belong to the time before
// a slowdown. Read in the slowed time they would be 1/s times as strong, and throw the bodies into
// the air.
import type { Vector } from '../havok';

/** A scale that changes by more than this factor in one tick changes suddenly. */
const SUDDEN_SLOWDOWN_RATIO = 1.5;
/** A tall stack springs back by a sixth in each step, so after this many ticks nothing is left. */
const SPRING_BACK_TICKS = 60;
/** A stack springs back more slowly than this, in the world's time. */
const SPRING_BACK_METRES_PER_SECOND = 0.5;
/** A stack also shakes in any direction, more slowly than this in the world's time. */
const SHAKE_METRES_PER_SECOND = 0.02;
/** A smaller push than this, in the body's own time, is just the ground that carries it. */
const MIN_PUSH_METRES_PER_SECOND = 0.05;
/** The cosine of the largest angle between a spring back and straight up. */
const MIN_UPRIGHT_COSINE = 0.8;
/** A body that is slower than this, in its own time, counts as resting. */
const RESTING_METRES_PER_SECOND = 0.5;

export interface Velocity {
  readonly linear: Vector;
  readonly angular: Vector;
}

/** A body's velocity around one step, in the body's own time. */
interface Step {
  readonly before: Velocity;
  /** The velocity after the step, had nothing touched the body. */
  readonly free: Velocity;
  /** The velocity that Havok gave the body. */
  readonly actual: Velocity;
  readonly gravity: Vector;
}

/** Follows one body's scale, and takes the pushes that outlast a slowdown at their true strength. */
export class SlowdownCorrector {
  #scale = 1;
  #scaleBefore = 1;
  #ticksSinceSlowdown = Infinity;
  /** The thin instances, or the body at index 0, that have rested ever since the slowdown. */
  readonly #resting = new Set<number>();

  /** Whether `correct` has work to do in this tick. */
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

  /**
   * Returns the velocity to leave a body or thin instance with.
   *
   * @param onRecoil - Called in the first tick, in which a bounce may be left unfinished.
   */
  correct(
    index: number,
    step: Step,
    onRecoil: (share: number, isAbsorbed: boolean) => void,
  ): Velocity {
    const firstTick = this.hasJustSlowed;
    if (step.before.linear.length() > RESTING_METRES_PER_SECOND) this.#resting.delete(index);
    else if (firstTick) this.#resting.add(index);

    // A stack that springs back takes up its room again, and keeps no speed from that.
    const isAbsorbed = this.#resting.has(index) && this.#springsBack(step);
    const share = this.#scale / this.#scaleBefore;
    if (firstTick) onRecoil(share, isAbsorbed);
    if (isAbsorbed)
      return { linear: step.actual.linear.scale(0), angular: step.actual.angular.scale(0) };
    return firstTick ? this.#atScaleBefore(step, share) : step.actual;
  }

  #springsBack({ actual, free, gravity }: Step): boolean {
    const rises = (velocity: Vector): boolean =>
      -velocity.dot(gravity) > MIN_UPRIGHT_COSINE * velocity.length() * gravity.length();
    const push = actual.linear.subtract(free.linear);
    const worldSpeed = actual.linear.length() * this.#scale;
    if (worldSpeed < SHAKE_METRES_PER_SECOND && push.length() > MIN_PUSH_METRES_PER_SECOND)
      return true;
    return worldSpeed < SPRING_BACK_METRES_PER_SECOND && rises(actual.linear) && rises(push);
  }

  /** Reads what contacts did in this step as if the scale had not changed yet. */
  #atScaleBefore({ free, actual }: Step, share: number): Velocity {
    return {
      linear: free.linear.add(actual.linear.subtract(free.linear).scale(share)),
      angular: free.angular.add(actual.angular.subtract(free.angular).scale(share)),
    };
  }
}
