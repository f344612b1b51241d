import type { Subscriber } from 'rxjs';
import { override } from '../../internal/util';
import { Relay } from '../observables';
import { type EngineFrame, engineFrameOf } from './engine-frame';
import type { FramedEngine } from './engine-types';
import { FrameTime } from './frame-time';

const renderLoops = /* @__PURE__ */ new WeakMap<FramedEngine, RenderLoop>();

export function renderLoopOf(engine: FramedEngine): RenderLoop {
  if (!renderLoops.has(engine)) renderLoops.set(engine, new RenderLoop(engine));
  return renderLoops.get(engine)!;
}

/**
 * Babylon's render loop as a source of readings, shared by all of an engine's `engineClock`s.
 *
 * Babylon begins a frame before it calls back, but a loop's `pace` may yet skip that frame. An empty
 * frame would blank the views and cut the next delta short. So where `renderScene` is in charge,
 * the reading goes out at the point where Babylon applies `maxFPS`, and Babylon is told to skip its
 * frame. The loop then begins and ends one itself, as it does under any other clock.
 */
class RenderLoop {
  readonly #engine: FramedEngine;
  readonly #frame: EngineFrame;
  readonly #time = new FrameTime();
  // A callback that removes itself in mid-frame makes Babylon skip the one after it.
  readonly #relay = new Relay<number>((inCallback) =>
    inCallback ? queueMicrotask(() => this.#stopIfIdle()) : this.#stopIfIdle(),
  );
  /** The reading of the frame under way, until it is sent. */
  #reading: number | undefined;
  #unhook: (() => void) | undefined;

  constructor(engine: FramedEngine) {
    this.#engine = engine;
    this.#frame = engineFrameOf(engine);
    this.#frame.clockCallback = this.#callback;
  }

  add(subscriber: Subscriber<number>): void {
    this.#unhook ??= this.#hook();
    this.#engine.runRenderLoop(this.#callback); // Babylon ignores a callback that it already has.
    this.#relay.add(subscriber);
  }

  #hook(): () => void {
    const engine = this.#engine;
    const isOverFrameTime = engine._isOverFrameTime;
    const value = (timestamp?: number): boolean => {
      if (isOverFrameTime.call(engine, timestamp)) return true;
      this.#reading = this.#time.read(timestamp, engine.customAnimationFrameRequester);
      if (!this.#canReplaceFrame()) return false;
      this.#frame.share(this.#send);
      return true;
    };
    return override(engine, '_isOverFrameTime', { value });
  }

  /** Whether Babylon's frame would do nothing but send the reading, to loops that draw scenes. */
  #canReplaceFrame(): boolean {
    const engine = this.#engine;
    const { activeRenderLoops: callbacks } = engine;
    const isHeldBack =
      engine.skipFrameRender || (engine._windowIsBackground && !engine.renderEvenInBackground);
    const isOnlyCallback = callbacks.length === 1 && callbacks[0] === this.#callback;
    return this.#frame.hasScenes && isOnlyCallback && !isHeldBack;
  }

  /** Babylon calls this once for each view. */
  readonly #callback = (): void => this.#frame.join(this.#send);

  readonly #send = (): void => {
    const reading = this.#reading;
    this.#reading = undefined;
    if (reading !== undefined) this.#relay.next(reading);
  };

  #stopIfIdle(): void {
    if (!this.#relay.idle) return;
    this.#engine.stopRenderLoop(this.#callback);
    this.#time.watch(null);
    this.#unhook?.();
    this.#unhook = undefined;
  }
}
