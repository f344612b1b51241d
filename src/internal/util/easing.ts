/** Maps progress from 0 to 1 onto how far a change has come. It gives 0 at 0, and 1 at 1. */
export type Easing = (progress: number) => number;

/** At one speed throughout. */
export function linear(progress: number): number {
  return progress;
}

/** Starts from rest (quadratic). */
export function easeIn(progress: number): number {
  return progress * progress;
}

/** Comes to rest (quadratic). */
export function easeOut(progress: number): number {
  return progress * (2 - progress);
}

/** Starts from rest and comes to rest (smoothstep). */
export function easeInOut(progress: number): number {
  return progress * progress * (3 - 2 * progress);
}
