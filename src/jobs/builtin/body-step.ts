import {
  fail,
  requireFinite,
  requireNonNegative,
  requireObject,
  requireWhole,
} from '../../internal/validate';
import type { Vec3 } from '../../math/geometry';

/** The arguments of `moveBodies` and `turnBodies`. A tick can be passed as it is. */
export interface BodyStep {
  readonly deltaSeconds: number;
  /** An acceleration; 9.81 down by default. */
  readonly gravity?: Vec3;
  /** The height of the ground; 0 by default, and `-Infinity` for none. */
  readonly ground?: number;
  /** The share of its speed that a body keeps in a bounce; 0.8 by default. */
  readonly bounce?: number;
}

export interface BodyPrediction extends BodyStep {
  /** How many steps to look ahead, up to 10,000. */
  readonly ticks: number;
}

/**
 * A step as the kernels take it, in 32-bit floats. `gx`, `gy` and `gz` are the velocity that
 * gravity adds in the step.
 */
export type KernelSettings = [
  dt: number,
  gx: number,
  gy: number,
  gz: number,
  ground: number,
  bounce: number,
];

const EARTH_GRAVITY: Vec3 = { x: 0, y: -9.81, z: 0 };
const MAX_PREDICTION_TICKS = 10_000;

export function settingsOf(step: BodyStep): KernelSettings {
  const { deltaSeconds: dt, gravity: { x, y, z } = EARTH_GRAVITY, ground = 0, bounce = 0.8 } = step;
  const f = Math.fround;
  return [f(dt), f(x * dt), f(y * dt), f(z * dt), f(ground), f(bounce)];
}

export function requireStep(call: string, step: BodyStep): void {
  requireObject(call, 'the arguments', step);
  const { deltaSeconds, gravity = EARTH_GRAVITY, ground = 0, bounce = 0 } = step;
  requireNonNegative(call, 'deltaSeconds', deltaSeconds);
  requireVector(call, 'gravity', gravity);
  if (ground !== -Infinity) requireFinite(call, 'ground', ground);
  requireNonNegative(call, 'bounce', bounce);
}

export function requirePrediction(call: string, prediction: BodyPrediction): void {
  requireStep(call, prediction);
  const { ticks } = prediction;
  requireWhole(call, 'ticks', ticks, 0);
  if (ticks > MAX_PREDICTION_TICKS) fail(call, 'ticks', `at most ${MAX_PREDICTION_TICKS}`, ticks);
}

export function requireVector(call: string, name: string, vector: Vec3): void {
  requireObject(call, name, vector);
  for (const axis of ['x', 'y', 'z'] as const) requireFinite(call, `${name}.${axis}`, vector[axis]);
}
