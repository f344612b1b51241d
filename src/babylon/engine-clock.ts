import { Observable, takeUntil } from 'rxjs';
import { fail } from '../internal/check';
import type { Clock } from '../time';
import { disposed, isDisposable, type DisposableLike } from './disposed';
import { frameTime } from './frame-time';
import { Relay } from './relay';

/** What we need of Babylon's `Engine`, `WebGPUEngine` or `NullEngine`. */
export interface EngineLike extends DisposableLike {
  runRenderLoop(callback: () => void): void;
  stopRenderLoop(callback?: () => void): void;
}

/**
 * The engine's frames as a clock. They come from `runRenderLoop`, so WebXR, `maxFPS` and recovery
 * from a lost context work as usual. It completes when the engine is disposed, and that disposes a
 * loop that runs on it.
 *
 *     const loop = createLoop({ clock: engineClock(engine) });
 */
export function engineClock(engine: EngineLike): Clock {
  if (typeof engine?.runRenderLoop !== 'function' || !isDisposable(engine)) {
    fail('engineClock', 'engine', 'a Babylon engine', engine);
  }

  let reading = -Infinity;
  const read = (): void => {
    reading = frameTime(reading);
    relay.next(reading);
  };
  const stopIfIdle = (): void => {
    if (relay.idle) engine.stopRenderLoop(read);
  };
  // A callback that removes itself in mid-frame makes Babylon skip the one after it.
  const relay = new Relay<number>((inCallback) =>
    inCallback ? queueMicrotask(stopIfIdle) : stopIfIdle(),
  );

  return new Observable<number>((subscriber) => {
    engine.runRenderLoop(read); // Babylon ignores a callback that it already has.
    relay.add(subscriber);
  }).pipe(takeUntil(disposed(engine)));
}
