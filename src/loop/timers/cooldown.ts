import { defer, distinctUntilChanged, filter, map, type Observable, startWith } from 'rxjs';
import { createPiece, requireCallback } from '../../internal/cells';
import { requirePositive } from '../../internal/validate';
import { TOLERANCE_MS } from '../../time/frames';
import { requireTimeSource, type TimeSource } from '../core';

/** Something that can be used again only after a while, on a timeline's time. */
export interface Cooldown {
  readonly ready: boolean;
  /** From 0 when just used to 1 when ready, as of the latest tick. */
  readonly progress: number;
  /** The progress now, and at each frame in which it changes. The values are smooth between ticks. */
  readonly progress$: Observable<number>;
  /**
   * An operator that lets a value through when ready, which starts the wait, and drops the others.
   * Pipelines that use one gate share one cooldown.
   *
   *     triggers      -a-b-c---d-e--f-
   *     reload.gate   -a-------d----f-
   */
  readonly gate: <T>(source: Observable<T>) => Observable<T>;
  /** Makes the cooldown ready at once. */
  reset(): void;
}

/**
 * Makes a cooldown, which starts ready. A cooldown is like `throttleTime`, with a state that rules
 * and a HUD can read. It runs nothing by itself, so it needs no disposal.
 *
 * @param duration - The wait after each use, in milliseconds of `time`.
 *
 * @example
 * const reload = createCooldown(world, 250);
 * trigger$.pipe(reload.gate).subscribe(shoot);
 * reload.progress$.subscribe((progress) => (bar.value = progress));
 */
export function createCooldown(time: TimeSource, duration: number): Cooldown {
  const node = requireTimeSource('createCooldown', time);
  requirePositive('createCooldown', 'duration', duration);
  const cell = createPiece('cooldown');
  const state = cell.keep({ usedAt: -Infinity });

  // Inside a timer this is its due time, so a period that is no whole number of ticks still fits.
  const now = (): number => {
    requireCallback(cell.host, 'cooldown');
    return node.scheduler.now();
  };
  const progressAt = (instant: number): number =>
    instant - state.usedAt >= duration - TOLERANCE_MS
      ? 1
      : Math.max(0, (instant - state.usedAt) / duration);
  const use = (): boolean => {
    if (progressAt(now()) < 1) return false;
    state.usedAt = now();
    return true;
  };
  // Like all that is drawn, the progress runs up to one tick behind the rules.
  const drawnAt = (alpha: number): number =>
    progressAt(time.time - (1 - alpha) * node.counter.delta);
  const drawn = time
    .frames({ name: 'cooldown', phase: 'blend' })
    .pipe(map(({ alpha }) => drawnAt(alpha)));

  return {
    get ready(): boolean {
      return progressAt(now()) === 1;
    },
    get progress(): number {
      return progressAt(now());
    },
    progress$: defer(() => drawn.pipe(startWith(drawnAt(0)), distinctUntilChanged())),
    gate: (source) => source.pipe(filter(use)),
    reset(): void {
      requireCallback(cell.host, 'cooldown');
      state.usedAt = -Infinity;
    },
  };
}
