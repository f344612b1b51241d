import { Observable, type Subscriber, takeUntil } from 'rxjs';
import { intercept, override } from '../../internal/util';
import { fail } from '../../internal/validate';
import type { Clock } from '../../time/frames';
import { afterDisposed, type DisposableLike, isDisposable, SharedObserver } from '../observables';
import { type EngineFrame, engineFrameOf } from './engine-frame';
import type { FramedEngine, FrameRequester } from './internals';

/** The part of Babylon's `Engine`, `WebGPUEngine` or `NullEngine` that `engineClock` uses. */
export interface EngineLike extends DisposableLike {
  runRenderLoop(callback: () => void): void;
  stopRenderLoop(callback?: () => void): void;
}

/**
 * Returns a clock that follows the engine's frames. The frames come from `runRenderLoop`, so WebXR,
 * `maxFPS` and recovery from a lost context work as usual. There is one reading a frame, however
 * many views the engine has. The clock completes when the engine is disposed, which disposes any
 * loop that runs on the clock.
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

const renderLoops = /* @__PURE__ */ new WeakMap<FramedEngine, RenderLoop>();

function renderLoopOf(engine: FramedEngine): RenderLoop {
  if (!renderLoops.has(engine)) renderLoops.set(engine, new RenderLoop(engine));
  return renderLoops.get(engine)!;
}

/**
 * Babylon's render loop as a source of readings, shared by all of an engine's `engineClock`s.
 *
 * Babylon begins a frame before it calls back, but a loop's `pace` may yet skip that frame. An
 * empty frame would blank the views and cut the next delta short. So where `renderScene` is in
 * charge, the reading goes out at the point where Babylon applies `maxFPS`, and Babylon is told to
 * skip its frame. The loop then begins and ends one itself, as it does under any other clock.
 */
class RenderLoop {
  readonly #engine: FramedEngine;
  readonly #frame: EngineFrame;
  readonly #timestamps = new FrameTimestamps();
  // A callback that removes itself in mid-frame makes Babylon skip the one after it.
  readonly #observer = new SharedObserver<number>((inCallback) =>
    inCallback ? queueMicrotask(() => this.#stopIfIdle()) : this.#stopIfIdle(),
  );
  /** The reading of the frame under way, until it is sent. */
  #pendingReading: number | undefined;
  #restoreFrames: (() => void) | undefined;

  constructor(engine: FramedEngine) {
    this.#engine = engine;
    this.#frame = engineFrameOf(engine);
    this.#frame.clockCallback = this.#callback;
  }

  add(subscriber: Subscriber<number>): void {
    this.#restoreFrames ??= this.#interceptFrames();
    this.#engine.runRenderLoop(this.#callback); // Babylon ignores a callback that it already has.
    this.#observer.add(subscriber);
  }

  #interceptFrames(): () => void {
    const engine = this.#engine;
    return intercept(engine, '_isOverFrameTime', (isOverFrameTime, timestamp): boolean => {
      if (isOverFrameTime(timestamp)) return true;
      this.#pendingReading = this.#timestamps.read(timestamp, engine.customAnimationFrameRequester);
      if (!this.#canReplaceFrame()) return false;
      this.#frame.emitBetweenFrames(this.#emitReading);
      return true;
    });
  }

  /** Whether Babylon's frame would do nothing but send the reading, to loops that draw scenes. */
  #canReplaceFrame(): boolean {
    const engine = this.#engine;
    const { activeRenderLoops: callbacks } = engine;
    const isSuspended =
      engine.skipFrameRender || (engine._windowIsBackground && !engine.renderEvenInBackground);
    const isOnlyCallback = callbacks.length === 1 && callbacks[0] === this.#callback;
    return this.#frame.hasScenes && isOnlyCallback && !isSuspended;
  }

  /** The render loop's callback. Babylon calls it once for each view. */
  readonly #callback = (): void => this.#frame.emitInBabylonFrame(this.#emitReading);

  readonly #emitReading = (): void => {
    const reading = this.#pendingReading;
    this.#pendingReading = undefined;
    if (reading !== undefined) this.#observer.emit(reading);
  };

  #stopIfIdle(): void {
    if (this.#observer.observed) return;
    this.#engine.stopRenderLoop(this.#callback);
    this.#timestamps.watchRequester(null);
    this.#restoreFrames?.();
    this.#restoreFrames = undefined;
  }
}

/** A timestamp this far from the wall clock is assumed to have another origin, and is ignored. */
const MAX_TIMESTAMP_SKEW_MS = 100;

/**
 * Finds the time of each engine frame. The frame's timestamp is used wherever there is one, since
 * timestamps are evenly spaced and `performance.now()` runs late by an uneven few milliseconds.
 */
class FrameTimestamps {
  #latestMs = -Infinity;
  #requester: FrameRequester | null = null;
  #requesterTimestamp: number | undefined;
  #restoreRequester: (() => void) | undefined;

  /**
   * Returns the time of the frame that is about to begin. The time never decreases.
   *
   * @param timestamp - The argument that Babylon's render loop was called with.
   */
  read(timestamp: number | undefined, requester: FrameRequester | null): number {
    const stamp = timestamp ?? this.#requesterTimestamp ?? NaN;
    this.#requesterTimestamp = undefined;
    if (requester !== this.#requester) this.watchRequester(requester);

    const now = performance.now();
    const isUsable = stamp > this.#latestMs && Math.abs(now - stamp) < MAX_TIMESTAMP_SKEW_MS;
    return (this.#latestMs = isUsable ? stamp : Math.max(now, this.#latestMs));
  }

  /**
   * Records the timestamps of this requester, in place of the previous one. In WebXR, Babylon gives
   * the headset's timestamp to `renderFunction`, and does not pass it on to the render loop.
   */
  watchRequester(requester: FrameRequester | null): void {
    this.#restoreRequester?.();
    this.#restoreRequester = undefined;
    this.#requester = requester;
    const render = requester?.renderFunction;
    if (!render) return;

    const value: typeof render = (timestamp, ...rest) => {
      this.#requesterTimestamp = timestamp;
      render(timestamp, ...rest);
    };
    this.#restoreRequester = override(requester, 'renderFunction', { value });
  }
}
