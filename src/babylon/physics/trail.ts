import type { Vec3 } from '../../math/geometry';

/** A position and a velocity. */
const NUMBERS_PER_INSTANCE = 6;

/**
 * Follows a body's node, or its thin instances, from step to step. A zone may appear around a body
 * in the middle of a bounce. The trail tells that afterwards, and Havok is not asked until then.
 */
export class Trail {
  readonly #numbers: number[] = [];

  /**
   * Records where an instance is as a step begins.
   *
   * @param seconds - The length of the previous step.
   */
  record(index: number, { x, y, z }: Vec3, seconds: number): void {
    const numbers = this.#numbers;
    const at = index * NUMBERS_PER_INSTANCE;
    while (numbers.length < at + NUMBERS_PER_INSTANCE) numbers.push(NaN);
    numbers[at + 3] = (x - numbers[at]!) / seconds;
    numbers[at + 4] = (y - numbers[at + 1]!) / seconds;
    numbers[at + 5] = (z - numbers[at + 2]!) / seconds;
    numbers[at] = x;
    numbers[at + 1] = y;
    numbers[at + 2] = z;
  }

  /** About the velocity that an instance had at the latest `record`. That takes two records. */
  velocityOf(index: number): Vec3 | undefined {
    const at = index * NUMBERS_PER_INSTANCE;
    const [x = NaN, y = NaN, z = NaN] = this.#numbers.slice(at + 3, at + 6);
    return Number.isFinite(x + y + z) ? { x, y, z } : undefined;
  }
}
