import {
  fail,
  requireFinite,
  requireNonNegative,
  requireObject,
  requireWhole,
} from '../../internal/validate';
import type { Vec3 } from '../../math/geometry';

/** One step for bodies. A tick will do as it is. */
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

/** A step as the kernels take it, in 32-bit floats. `gx`, `gy`, `gz` are what gravity adds to a velocity. */
export type Settings = [
  dt: number,
  gx: number,
  gy: number,
  gz: number,
  ground: number,
  bounce: number,
];

const EARTH: Vec3 = { x: 0, y: -9.81, z: 0 };
const MAX_TICKS = 10_000;

export function settingsOf(step: BodyStep): Settings {
  const { deltaSeconds: dt, gravity: { x, y, z } = EARTH, ground = 0, bounce = 0.8 } = step;
  return [dt, x * dt, y * dt, z * dt, ground, bounce].map(Math.fround) as Settings;
}

export function checkStep(call: string, step: BodyStep): void {
  requireObject(call, 'the arguments', step);
  const { deltaSeconds, gravity = EARTH, ground = 0, bounce = 0 } = step;
  requireNonNegative(call, 'deltaSeconds', deltaSeconds);
  requireVector(call, 'gravity', gravity);
  if (ground !== -Infinity) requireFinite(call, 'ground', ground);
  requireNonNegative(call, 'bounce', bounce);
}

export function checkPrediction(call: string, prediction: BodyPrediction): void {
  checkStep(call, prediction);
  const { ticks } = prediction;
  requireWhole(call, 'ticks', ticks, 0);
  if (ticks > MAX_TICKS) fail(call, 'ticks', `at most ${MAX_TICKS}`, ticks);
}

export function requireVector(call: string, name: string, vector: Vec3): void {
  requireObject(call, name, vector);
  for (const axis of ['x', 'y', 'z'] as const) requireFinite(call, `${name}.${axis}`, vector[axis]);
}
