import type { PoseSchema } from '../../columns/table';

type Floats<Name extends string> = { readonly [Each in Name]: 'f32' };

/** The columns of `moveBodies`: velocity, the force so far in this tick, mass and radius. */
// prettier-ignore
export const bodyColumns: Floats<`${'v' | 'f'}${'x' | 'y' | 'z'}` | 'mass' | 'radius'> = {
  vx: 'f32', vy: 'f32', vz: 'f32', fx: 'f32', fy: 'f32', fz: 'f32', mass: 'f32', radius: 'f32',
};

/**
 * The columns of `turnBodies`: spin in radians a second about the world's axes, the torque so far
 * in this tick, and inertia.
 */
// prettier-ignore
export const spinColumns: Floats<`${'w' | 't'}${'x' | 'y' | 'z'}` | 'inertia'> = {
  wx: 'f32', wy: 'f32', wz: 'f32', tx: 'f32', ty: 'f32', tz: 'f32', inertia: 'f32',
};

/** The columns of `predictBodies`: each body's predicted position. */
export const aheadColumns: Floats<`ahead${'X' | 'Y' | 'Z'}`> = {
  aheadX: 'f32',
  aheadY: 'f32',
  aheadZ: 'f32',
};

export type Moving = Pick<PoseSchema, 'x' | 'y' | 'z'> & typeof bodyColumns;
export type Turning = Pick<PoseSchema, 'qx' | 'qy' | 'qz' | 'qw'> & typeof spinColumns;
export type Predicted = Moving & typeof aheadColumns;
