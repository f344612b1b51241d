/** Maps progress from 0 to 1 onto how far a change has come. An easing gives 0 at 0, and 1 at 1. */
export type Easing = (progress: number) => number;

/** An easing that keeps one speed throughout. */
export function linear(progress: number): number {
  return progress;
}

/** An easing that starts from rest (quadratic). */
export function easeIn(progress: number): number {
  return progress * progress;
}

/** An easing that comes to rest (quadratic). */
export function easeOut(progress: number): number {
  return progress * (2 - progress);
}

/** An easing that starts from rest and comes to rest (smoothstep). */
export function easeInOut(progress: number): number {
  return progress * progress * (3 - 2 * progress);
}
