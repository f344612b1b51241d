import { fail } from '../../internal/validate';

/** Where one level of detail gives way to the next. */
export interface LevelOptions {
  /**
   * The distances from the camera at which the level changes, in rising order; 10, 25, 50 and 100
   * by default. Level 0 is nearer than the first distance.
   */
  distances?: readonly number[];
  /**
   * How far past a distance an object must go before its level changes, as a fraction of that
   * distance; 0.1 by default. The margin stops an object from flickering between two levels.
   */
  hysteresis?: number;
}

export interface Levels {
  readonly distances: readonly number[];
  readonly hysteresis: number;
}

export const MAX_DISTANCES = 15;

export function readLevels(call: string, options: LevelOptions): Levels {
  const { distances = [10, 25, 50, 100], hysteresis = 0.1 } = options;
  if (!Array.isArray(distances)) fail(call, 'distances', 'an array', distances);
  if (distances.length > MAX_DISTANCES) {
    fail(call, 'distances.length', `at most ${MAX_DISTANCES}`, distances.length);
  }
  let last = 0;
  for (const [index, distance] of (distances as readonly number[]).entries()) {
    if (!(Number.isFinite(distance) && distance > last)) {
      fail(call, `distances[${index}]`, `a finite number above ${last}`, distance);
    }
    last = distance;
  }
  if (!(Number.isFinite(hysteresis) && hysteresis >= 0 && hysteresis < 1)) {
    fail(call, 'hysteresis', 'a fraction from 0 up to but not including 1', hysteresis);
  }
  return { distances: [...distances], hysteresis };
}

/**
 * The level at `distance`: how many thresholds it has passed, from 0 to `distances.length`.
 * Hysteresis moves each threshold away from the `current` level. Pass -1 if there is no level yet.
 */
export function levelAt(levels: Levels, distance: number, current: number): number {
  const { distances, hysteresis } = levels;
  const margin = current < 0 ? 0 : hysteresis;
  let level = 0;
  while (level < distances.length) {
    if (!(distance >= distances[level]! * (level < current ? 1 - margin : 1 + margin))) break;
    level++;
  }
  return level;
}
