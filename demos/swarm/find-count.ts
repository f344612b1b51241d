import { distinctUntilChanged, map, type OperatorFunction, pipe, scan, takeWhile } from 'rxjs';

export interface Reading {
  fps: number;
  cpu: number;
}

/** Slow readings in a row that settle it. One alone may be a shader being compiled. */
const PATIENCE = 3;

/**
 * Readings in, counts to try out. It doubles the count while frames are quick, takes one step back
 * when they stay slow, and completes on a count that the device can draw.
 */
export function findCount(least: number, most: number): OperatorFunction<Reading, number> {
  return pipe(
    scan(
      ({ count, good, slow }, { fps, cpu }: Reading) => {
        if (fps >= 45 && cpu <= 10)
          return { count: Math.min(2 * count, most), good: count, slow: 0 };
        return { count: slow + 1 < PATIENCE ? count : good, good, slow: slow + 1 };
      },
      { count: least, good: least, slow: 0 },
    ),
    takeWhile(({ good, slow }) => good < most && slow < PATIENCE, true),
    map(({ count }) => count),
    distinctUntilChanged(),
  );
}
