import { filter, map, type Observable, type Subscription, switchMap, take, takeUntil } from 'rxjs';
import {
  fail,
  requireKnownOptions,
  requireObservable,
  requirePositive,
} from '../../internal/validate';
import { engineFrameOf, type FramedEngine } from '../engine';
import {
  type BabylonObservable,
  type DisposableLike,
  disposed,
  fromBabylon,
  isDisposable,
} from '../observables';
import type { CanvasSize } from './protocol';

/** The part of an engine that `resizeEngine` uses. */
export interface ResizableEngineLike extends DisposableLike {
  readonly onBeginFrameObservable: BabylonObservable<unknown>;
  readonly activeRenderLoops: readonly unknown[];
  getHardwareScalingLevel(): number;
  setHardwareScalingLevel(level: number): void;
  setSize(width: number, height: number): unknown;
}

export interface ResizeEngineOptions {
  /** The most pixels to draw for each CSS pixel. By default 2: more costs much and shows little. */
  maxPixelRatio?: number;
}

/**
 * Keeps an engine at the size of its canvas on the page, until the engine is disposed. Picking then
 * takes CSS pixels, as pointer events give them. A canvas that is not displayed keeps its last
 * size.
 *
 * @example
 * resizeEngine(engine, page.size$);
 */
export function resizeEngine(
  engine: ResizableEngineLike,
  size$: Observable<CanvasSize>,
  options: ResizeEngineOptions = {},
): Subscription {
  if (typeof engine?.setSize !== 'function' || !isDisposable(engine)) {
    fail('resizeEngine', 'engine', 'a Babylon engine', engine);
  }
  requireObservable('resizeEngine', 'size$', size$);
  requireKnownOptions('resizeEngine', options, ['maxPixelRatio']);
  const { maxPixelRatio = 2 } = options;
  requirePositive('resizeEngine', 'maxPixelRatio', maxPixelRatio);

  const nextFrame$ = fromBabylon(engine.onBeginFrameObservable).pipe(take(1));
  const frame = engineFrameOf(engine as unknown as FramedEngine);
  const isRunning = (): boolean => engine.activeRenderLoops.length > 0 || frame.hasScenes;
  return size$
    .pipe(
      filter(({ width, height }) => width > 0 && height > 0),
      // Resizing blanks the canvas, so a running engine does it just before it draws.
      switchMap((size) => (isRunning() ? nextFrame$.pipe(map(() => size)) : [size])),
      takeUntil(disposed(engine)),
    )
    .subscribe(({ width, height, pixelRatio }) => {
      const ratio = Math.min(pixelRatio, maxPixelRatio);
      if (engine.getHardwareScalingLevel() !== 1 / ratio) {
        // Without a page, Babylon applies a new level to the size that the canvas has.
        engine.setSize(width, height);
        engine.setHardwareScalingLevel(1 / ratio);
      }
      engine.setSize(Math.ceil(width * ratio), Math.ceil(height * ratio));
    });
}
