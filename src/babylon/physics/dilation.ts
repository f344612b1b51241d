import {
  type BodyInstance,
  DYNAMIC,
  type HavokBody,
  instancesOf,
  STATIC,
  type Vector,
} from '../havok';
import type { Motion, Velocity } from './motion';
import { SlowdownTracker } from './slowdown';

/**
 * Below this scale, dividing Havok's 32-bit velocities by the scale would turn noise into speed.
 */
export const MIN_TIME_SCALE = 1e-4;

/** Returns a body to its own time, and adds to `motions` what a slowdown may have to correct. */
export type Restorer = (motions: Motion[]) => void;

/**
 * Restates a body in the time of the world, whose clock it follows at a scale s. Havok has one
 * clock, so the body is converted for the length of each step. Between steps all its numbers are in
 * its own time, and the user's code needs no conversions.
 *
 *     velocity × s    gravity × s²    damping × s    mass ÷ s
 *
 * The mass keeps momentum the same in both times. Without it, a nudge in slow motion would become
 * a launch at full speed. At 0 the mass is infinite, so nothing moves the body.
 */
export class Dilation {
  readonly #body: HavokBody;
  readonly #slowdown = new SlowdownTracker();

  constructor(body: HavokBody) {
    this.#body = body;
  }

  /** Whether the latest tick in which the body moved was the first of a sudden slowdown. */
  get hasJustSlowed(): boolean {
    return this.#slowdown.hasJustSlowed;
  }

  /** Whether that tick was so soon after a sudden slowdown that the body's pushes are corrected. */
  get isCorrecting(): boolean {
    return this.#slowdown.isCorrecting;
  }

  /**
   * Converts the body to the world's time for a tick of `seconds`. Returns the function that
   * converts it back, unless nothing was changed.
   *
   * @param share - How much of the tick passes for the body. Gravity and damping act for that long.
   */
  enter(scale: number, seconds: number, share: number): Restorer | undefined {
    const body = this.#body;
    if (scale > 0) this.#slowdown.recordScale(scale);
    if (scale === 1 && share === 1) return undefined;

    const restorers = instancesOf(body).map((instance, index) =>
      this.#dilateInstance(instance, index, scale, seconds, share),
    );
    return (motions) => {
      for (const [index, restorer] of restorers.entries()) {
        // One of Babylon's own collision observers may have removed the instance in mid-step.
        if (!body.isDisposed && index < instancesOf(body).length) restorer?.(motions);
      }
    };
  }

  #dilateInstance(
    instance: BodyInstance,
    index: number,
    scale: number,
    seconds: number,
    share: number,
  ): Restorer | undefined {
    const body = this.#body;
    const motion = body.getMotionType(index);
    if (motion === STATIC) return undefined;
    const before = velocityOf(body, index, 1);

    const restore =
      motion === DYNAMIC ? dilateDynamics(body, instance, index, scale, share) : undefined;
    setVelocity(body, index, before, scale);

    return (motions) => {
      const after = scale ? velocityOf(body, index, 1 / scale) : before;
      restore?.();
      setVelocity(body, index, after, 1);
      if (!scale || share !== 1 || !this.#slowdown.isCorrecting) return;
      const slowdown = motion === DYNAMIC ? this.#slowdown.track(index, before.linear) : {};
      motions.push(Object.assign(motionOf(body, index, before, scale, seconds), slowdown));
    };
  }
}

/**
 * Measures the step of a body that keeps its scale, in case it meets one that has slowed down. Call
 * it with the body in the world's time, and the result with it in its own.
 *
 * @param movingOnly - Whether to leave out the instances that stand still, and so push nothing.
 */
export function watchBystander(
  body: HavokBody,
  scale: number,
  seconds: number,
  movingOnly: boolean,
): Restorer {
  const velocities = instancesOf(body).map((_, index) => {
    if (body.getMotionType(index) === STATIC) return undefined;
    const velocity = velocityOf(body, index, 1 / scale);
    const isStill = !velocity.linear.length() && !velocity.angular.length();
    return movingOnly && isStill && body.getMotionType(index) === DYNAMIC ? undefined : velocity;
  });
  return (motions) => {
    if (body.isDisposed) return;
    for (const index of instancesOf(body).keys()) {
      const before = velocities[index];
      if (before) motions.push(motionOf(body, index, before, scale, seconds));
    }
  };
}

/** Describes the step that has just ended, with the body back in its own time. */
function motionOf(
  body: HavokBody,
  index: number,
  before: Velocity,
  scale: number,
  seconds: number,
): Motion {
  const instance = instancesOf(body)[index]!;
  const gravity = before.linear.clone().set(...instance.worldRegion.gravity);
  const isDynamic = body.getMotionType(index) === DYNAMIC;
  const actual = velocityOf(body, index, 1);
  const motion: Motion = {
    instance,
    mass: (isDynamic && body.getMassProperties(index).mass) || Infinity,
    centre: body.getObjectCenterWorld(index),
    gravity: gravity.scale(isDynamic ? body.getGravityFactor(index) : 1),
    scale,
    oldScale: scale,
    isResting: false,
    // A kinematic body gets its velocity from its target, inside the step.
    before: isDynamic ? before : actual,
    free: isDynamic ? inFreeFlight(body, index, before, gravity, scale * seconds) : actual,
    after: actual,
    reach: { sideways: 0, up: 0 },
    apply: () => {
      if (motion.after !== actual) setVelocity(body, index, motion.after, 1);
    },
  };
  return motion;
}

function velocityOf(body: HavokBody, index: number, factor: number): Velocity {
  return {
    linear: body.getLinearVelocity(index).scale(factor),
    angular: body.getAngularVelocity(index).scale(factor),
  };
}

function setVelocity(body: HavokBody, index: number, velocity: Velocity, factor: number): void {
  body.setLinearVelocity(velocity.linear.scale(factor), index);
  body.setAngularVelocity(velocity.angular.scale(factor), index);
}

/** The velocity after `seconds` of gravity and damping alone. */
function inFreeFlight(
  body: HavokBody,
  index: number,
  { linear, angular }: Velocity,
  gravity: Vector,
  seconds: number,
): Velocity {
  const fall = gravity.scale(body.getGravityFactor(index) * seconds);
  const kept = (damping: number): number => Math.max(0, 1 - damping * seconds);
  return {
    linear: linear.scale(kept(body.getLinearDamping(index))).add(fall),
    angular: angular.scale(kept(body.getAngularDamping(index))),
  };
}

function dilateDynamics(
  body: HavokBody,
  instance: BodyInstance,
  index: number,
  scale: number,
  share: number,
): () => void {
  const gravity = body.getGravityFactor(index);
  const linearDamping = body.getLinearDamping(index);
  const angularDamping = body.getAngularDamping(index);
  const { mass, inertia } = body.getMassProperties(index);
  // Setting what `getMassProperties` gives would stop the inertia from following the shape.
  const { userMassProps } = instance;

  const restate = (factor: number, duration: number): void => {
    body.setGravityFactor(gravity * factor * factor * duration, index);
    body.setLinearDamping(linearDamping * factor * duration, index);
    body.setAngularDamping(angularDamping * factor * duration, index);
  };
  restate(scale, share);
  // Havok's inertia is for each unit of mass. For both, 0 stands for infinity.
  const heavy = scale ? { mass: mass / scale } : { mass: 0, inertia: inertia.scale(0) };
  body.setMassProperties({ ...userMassProps, ...heavy }, index);

  return () => {
    restate(1, 1);
    body.setMassProperties(userMassProps, index);
  };
}
