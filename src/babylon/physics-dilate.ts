import { DYNAMIC, type HavokBody, indicesOf, STATIC } from './physics-havok';

/** Below this, dividing Havok's 32-bit velocities by the scale would turn noise into speed. */
export const SLOWEST = 1e-4;

/** Havok brakes what moves at less than about 0.1 m/s. This speed is safely above that. */
const CREEP = 0.15;

/**
 * Restates a body in the time of the world, whose clock it follows at a scale s. Havok has one
 * clock, so the body is like this for the length of a step; between steps all its numbers are in
 * its own time, and the user's code needs no conversions.
 *
 *     velocity × s    gravity × s²    damping × s    mass ÷ s
 *
 * The mass keeps momentum the same in both times. Without it, a nudge in slow motion would become
 * a launch at full speed. At 0 the mass is infinite, so nothing moves the body.
 */
export class Dilation {
  readonly #body: HavokBody;
  /** For each instance, the time that it has saved up, in the world's ticks. */
  readonly #saved: number[] = [];

  constructor(body: HavokBody) {
    this.#body = body;
  }

  /** The time that the body has yet to make up for, in the world's ticks. */
  get behind(): number {
    return this.#saved[0] ?? 0;
  }

  /** Enters the world's time for one tick, and returns the way back. */
  enter(scale: number): () => void {
    const body = this.#body;
    const ways = indicesOf(body).map((index) => this.#enterPart(index, scale));
    return () => {
      for (const [index, wayBack] of ways.entries()) {
        // One of Babylon's own collision observers may have removed it in mid-step.
        if (!body.isDisposed && index < (body.numInstances || 1)) wayBack?.();
      }
    };
  }

  #enterPart(index: number, scale: number): (() => void) | undefined {
    const body = this.#body;
    const motion = body.getMotionType(index);
    if (motion === STATIC) return undefined;
    const linear = body.getLinearVelocity(index);
    const angular = body.getAngularVelocity(index);
    const stride = motion === DYNAMIC ? this.#stride(index, scale, linear.length()) : scale;
    // A body that sits this tick out can still be pushed, unless its time stands still.
    const weight = stride || scale;

    const restore = motion === DYNAMIC ? dilateDynamics(body, index, stride, weight) : undefined;
    body.setLinearVelocity(linear.scale(stride), index);
    body.setAngularVelocity(angular.scale(stride), index);

    return () => {
      const linearNow = body.getLinearVelocity(index).scale(weight && 1 / weight);
      const angularNow = body.getAngularVelocity(index).scale(weight && 1 / weight);
      restore?.();
      body.setLinearVelocity(stride ? linearNow : linearNow.add(linear), index);
      body.setAngularVelocity(stride ? angularNow : angularNow.add(angular), index);
    };
  }

  /**
   * The scale to move at in this tick. At a creep Havok would stop the body, and one that is let go
   * in slow motion would never fall. So it sits ticks out, until it has saved up enough time for a
   * stride of a few millimetres, or one whole tick.
   */
  #stride(index: number, scale: number, speed: number): number {
    if (scale === 0) return 0;
    const enough = Math.min(1, CREEP / speed);
    const saved = (this.#saved[index] ?? 0) + scale;
    const ready = saved >= enough - SLOWEST / 2;
    this.#saved[index] = ready ? 0 : saved;
    // What it saved at rest must not be spent at the speed that a hit has given it since.
    return ready ? Math.min(saved, 2 * enough + scale) : 0;
  }
}

function dilateDynamics(
  body: HavokBody,
  index: number,
  stride: number,
  weight: number,
): () => void {
  const gravity = body.getGravityFactor(index);
  const linearDamping = body.getLinearDamping(index);
  const angularDamping = body.getAngularDamping(index);
  const { mass, inertia } = body.getMassProperties(index);
  // Setting what `getMassProperties` gives would stop the inertia from following the shape.
  const { userMassProps } = body._pluginDataInstances[index] ?? body._pluginData;

  const restate = (factor: number): void => {
    body.setGravityFactor(gravity * factor * factor, index);
    body.setLinearDamping(linearDamping * factor, index);
    body.setAngularDamping(angularDamping * factor, index);
  };
  restate(stride);
  // Havok's inertia is for each unit of mass. For both, 0 stands for infinity.
  const heavy = weight ? { mass: mass / weight } : { mass: 0, inertia: inertia.scale(0) };
  body.setMassProperties({ ...userMassProps, ...heavy }, index);

  return () => {
    restate(1);
    body.setMassProperties(userMassProps, index);
  };
}
