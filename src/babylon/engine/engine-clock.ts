import { Observable, takeUntil } from 'rxjs';
import { fail } from '../../internal/validate';
import type { Clock } from '../../time/frames';
import { afterDisposed, type DisposableLike, isDisposable } from '../observables';
import type { FramedEngine } from './engine-types';
import { renderLoopOf } from './render-loop';

/** What we need of Babylon's `Engine`, `WebGPUEngine` or `NullEngine`. */
export interface EngineLike extends DisposableLike {
  runRenderLoop(callback: () => void): void;
  stopRenderLoop(callback?: () => void): void;
}

/**
 * The engine's frames as a clock. They come from `runRenderLoop`, so WebXR, `maxFPS` and recovery
 * from a lost context work as usual. There is one reading a frame, however many views the engine
 * has. The clock completes when the engine is disposed, and that disposes a loop that runs on it.
 *
 *     const loop = createLoop({ clock: engineClock(engine) });
 */
export function engineClock(engine: EngineLike): Clock {
  if (typeof engine?.runRenderLoop !== 'function' || !isDisposable(engine)) {
    fail('engineClock', 'engine', 'a Babylon engine', engine);
  }

  const renderLoop = renderLoopOf(engine as unknown as FramedEngine);
  return new Observable<number>((subscriber) => renderLoop.add(subscriber)).pipe(
    takeUntil(afterDisposed(engine)),
  );
}
