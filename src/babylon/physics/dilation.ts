import {
  type BodyInstance,
  DYNAMIC,
  type HavokBody,
  instancesOf,
  STATIC,
  type Vector,
} from '../havok';
import type { Recoil } from './recoil';
import { SlowdownCorrector, type Velocity } from './slowdown';

/**
 * Below this scale, dividing Havok's 32-bit velocities by the scale would turn noise into speed.
 */
export const MIN_TIME_SCALE = 1e-4;

/** Returns a body to its own time, and adds to `recoils` any bounce that is left to finish. */
export type Restorer = (recoils: Recoil[]) => void;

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
  readonly #slowdown = new SlowdownCorrector();

  constructor(body: HavokBody) {
    this.#body = body;
  }

  /** Whether the latest tick in which the body moved was the first of a sudden slowdown. */
  get hasJustSlowed(): boolean {
    return this.#slowdown.hasJustSlowed;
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
    return (recoils) => {
      for (const [index, restorer] of restorers.entries()) {
        // One of Babylon's own collision observers may have removed the instance in mid-step.
        if (!body.isDisposed && index < instancesOf(body).length) restorer?.(recoils);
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

    return (recoils) => {
      let after = scale ? velocityOf(body, index, 1 / scale) : before;
      restore?.();
      if (motion === DYNAMIC && scale && share === 1 && this.#slowdown.isCorrecting) {
        const gravity = before.linear.clone().set(...instance.worldRegion.gravity);
        const free = inFreeFlight(body, index, before, gravity, scale * seconds);
        const actual = after;
        after = this.#slowdown.correct(
          index,
          { before, free, actual, gravity },
          (share, isAbsorbed) =>
            recoils.push({
              ...recoilOf(body, index, free.linear, actual.linear, scale, share),
              isAbsorbed,
            }),
        );
      }
      setVelocity(body, index, after, 1);
    };
  }
}

/**
 * Measures what contacts do in this tick to a body that keeps its scale, in case it bounces off one
 * that slows down. Call it with the body in the world's time, and the result with it in its own.
 */
export function watchBystander(body: HavokBody, scale: number, seconds: number): Restorer {
  const velocities = instancesOf(body).map((_, index) =>
    body.getMotionType(index) === DYNAMIC ? velocityOf(body, index, 1 / scale) : undefined,
  );
  return (recoils) => {
    if (body.isDisposed) return;
    for (const [index, { worldRegion }] of instancesOf(body).entries()) {
      const before = velocities[index];
      if (!before) continue;
      const gravity = before.linear.clone().set(...worldRegion.gravity);
      const free = inFreeFlight(body, index, before, gravity, scale * seconds);
      recoils.push(recoilOf(body, index, free.linear, body.getLinearVelocity(index), scale, 1));
    }
  };
}

function recoilOf(
  body: HavokBody,
  index: number,
  free: Vector,
  actual: Vector,
  scale: number,
  share: number,
): Recoil {
  return {
    mass: body.getMassProperties(index).mass,
    centre: body.getObjectCenterWorld(index),
    scale,
    share,
    push: actual.subtract(free),
    actual,
    add: (velocity) => body.setLinearVelocity(body.getLinearVelocity(index).add(velocity), index),
  };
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
