import { DYNAMIC, type HavokBody, indicesOf, STATIC } from './physics-havok';

/** Below this, dividing Havok's 32-bit velocities by the scale would turn noise into speed. */
export const SLOWEST = 1e-4;

/**
 * Restates a body in the time of the world, whose clock it follows at `scale`, and returns the way
 * back. Havok has one clock, so the body is like this for the length of a step; between steps all
 * its numbers are in its own time, and the user's code needs no conversions.
 *
 *     velocity × s    gravity × s²    damping × s    mass ÷ s
 *
 * The mass keeps momentum the same in both times. Without it, a nudge in slow motion would become
 * a launch at full speed. At 0 the mass is infinite, so nothing moves the body.
 */
export function dilate(body: HavokBody, scale: number): () => void {
  const ways = indicesOf(body).map((index) => dilatePart(body, index, scale));
  return () => {
    for (const [index, wayBack] of ways.entries()) {
      // One of Babylon's own collision observers may have removed it in mid-step.
      if (!body.isDisposed && index < (body.numInstances || 1)) wayBack?.();
    }
  };
}

function dilatePart(body: HavokBody, index: number, scale: number): (() => void) | undefined {
  const motion = body.getMotionType(index);
  if (motion === STATIC) return undefined;
  const restoreDynamics = motion === DYNAMIC ? dilateDynamics(body, index, scale) : undefined;
  const linear = body.getLinearVelocity(index);
  const angular = body.getAngularVelocity(index);
  body.setLinearVelocity(linear.scale(scale), index);
  body.setAngularVelocity(angular.scale(scale), index);

  return () => {
    const linearNow = scale ? body.getLinearVelocity(index).scale(1 / scale) : linear;
    const angularNow = scale ? body.getAngularVelocity(index).scale(1 / scale) : angular;
    restoreDynamics?.();
    body.setLinearVelocity(linearNow, index);
    body.setAngularVelocity(angularNow, index);
  };
}

function dilateDynamics(body: HavokBody, index: number, scale: number): () => void {
  const gravity = body.getGravityFactor(index);
  const linearDamping = body.getLinearDamping(index);
  const angularDamping = body.getAngularDamping(index);
  const { mass = 0 } = body.getMassProperties(index);
  // Setting what `getMassProperties` gives would stop the inertia from following the shape.
  const { userMassProps } = body._pluginDataInstances[index] ?? body._pluginData;

  const restate = (factor: number): void => {
    body.setGravityFactor(gravity * factor * factor, index);
    body.setLinearDamping(linearDamping * factor, index);
    body.setAngularDamping(angularDamping * factor, index);
  };
  restate(scale);
  // To Havok a mass of 0 is infinite.
  body.setMassProperties({ ...userMassProps, mass: scale ? mass / scale : 0 }, index);

  return () => {
    restate(1);
    body.setMassProperties(userMassProps, index);
  };
}
