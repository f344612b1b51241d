import { exponentOf, timesPowerOfTwo } from './binary';

/** Between these sizes, the square of the largest component neither overflows nor loses bits. */
const MIN_PLAIN_SIZE = 1e-100;
const MAX_PLAIN_SIZE = 1e100;

/**
 * The length of a vector with these components: `Math.hypot`, with the same bits in every engine.
 *
 * @example
 * const isHit = hypot(shot.x - ship.x, shot.y - ship.y) < ship.radius;
 */
export function hypot(...components: number[]): number {
  let largest = 0;
  let sum = 0;
  for (const component of components) {
    const size = Math.abs(component);
    if (size > largest) largest = size;
    sum += size * size;
  }
  if (largest === Infinity) return Infinity;
  const isPlain = largest === 0 || (largest > MIN_PLAIN_SIZE && largest < MAX_PLAIN_SIZE);
  if (isPlain) return Math.sqrt(sum);

  const exponent = exponentOf(largest);
  const scaled = components.map((component) => timesPowerOfTwo(component, -exponent));
  return timesPowerOfTwo(hypot(...scaled), exponent);
}
