// Unlike `Math`'s, these functions give the same bits in every browser, as replays and peers need.
import { atan2, cos, exp, hypot, sin } from 'tickstream/math';

/** A point or a direction on the arena's floor. Up the screen is +y, as it is for a stick. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Anything that moves and can be hit. */
export interface Body {
  readonly at: Point;
  /** Units a second. */
  readonly velocity: Point;
  readonly radius: number;
}

export const ORIGIN: Point = { x: 0, y: 0 };
export const ARENA_RADIUS = 15;
export const TURN = 2 * Math.PI;

export const add = (a: Point, b: Point, times = 1): Point => ({
  x: a.x + b.x * times,
  y: a.y + b.y * times,
});
export const scale = (point: Point, times: number): Point => add(ORIGIN, point, times);
export const distance = (a: Point, b = ORIGIN): number => hypot(a.x - b.x, a.y - b.y);
export const bearing = (from: Point, to: Point): number => atan2(to.y - from.y, to.x - from.x);
export const polar = (angle: number, length: number): Point => ({
  x: cos(angle) * length,
  y: sin(angle) * length,
});
export const touching = (a: Body, b: Body): boolean => distance(a.at, b.at) < a.radius + b.radius;

/** The body after `seconds` of easing towards the `wanted` velocity. The wall holds it in. */
export function steer<T extends Body>(body: T, wanted: Point, grip: number, seconds: number): T {
  const velocity = add(wanted, add(body.velocity, wanted, -1), exp(-grip * seconds));
  const at = add(body.at, velocity, seconds);
  return {
    ...body,
    velocity,
    at: scale(at, Math.min(1, (ARENA_RADIUS - body.radius) / distance(at))),
  };
}
