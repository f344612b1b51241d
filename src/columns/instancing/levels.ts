import { fail } from '../../internal/validate';

/** Where one level of detail gives way to the next. */
export interface LevelOptions {
  /** Rising distances from the camera; level 0 is nearer than the first. 10, 25, 50, 100 by default. */
  distances?: readonly number[];
  /**
   * How far past a distance, as a fraction of it, something must go before its level changes, so
   * that it does not flicker on the line. 0.1 by default.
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
 * The level at `distance`, from 0 to `distances.length`: how many lines it is past. Each line is
 * moved away from the `current` level, which is -1 if there is none yet.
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
