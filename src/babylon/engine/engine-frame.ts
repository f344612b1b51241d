// Keeps Babylon's frame in step with the frames of the loops that draw on it.
//
//     the loop's frame   start   ticks   slot 'render'   slot 'hud'     end
//     without views      begin           scene           hud            end
//     with two views     begin                           scene, hud ×2  end
//
// The engine has one canvas, which Babylon copies to each view in turn. So with views, the scenes
// wait for the last of their slots, and are then rendered together into each view.
//
// If the engine's render loop has callbacks of the user's, Babylon begins and ends frames for them
// and goes through the views. The scenes then join those frames, and bring only their own delta.
import type { Subscription } from 'rxjs';
import { tryOrReport } from '../../internal/emitter';
import { intercept, isBackgroundFrame } from '../../internal/util';
import type { LoopObservers } from '../../loop/schedule';
import type { FramedEngine } from './internals';
import { LoopScenes, render, type SceneRender } from './loop-scenes';

const frames = /* @__PURE__ */ new WeakMap<FramedEngine, EngineFrame>();

export function engineFrameOf(engine: FramedEngine): EngineFrame {
  if (!frames.has(engine)) frames.set(engine, new EngineFrame(engine));
  return frames.get(engine)!;
}

export class EngineFrame {
  /** The callback that `engineClock` puts in the render loop. Any other callback is the user's. */
  clockCallback: unknown;
  readonly #engine: FramedEngine;
  /** The scenes of each loop, by that loop's observers. */
  readonly #loops = new Map<LoopObservers, { scenes: LoopScenes; detach: () => void }>();
  /** Set while `engineClock` emits a reading: whether Babylon has begun a frame for it. */
  #readingSource: 'between frames' | "in Babylon's frame" | undefined;
  /** Whether this class has begun an engine frame, and so has to end it. */
  #isOpen = false;
  /** How many loops are in a frame. One loop may be driven from inside another's frame. */
  #loopsInFrame = 0;
  /** Whether scenes have been queued since the views were last drawn. */
  #areViewsStale = false;
  /** Whether Babylon is at a view that the scenes have not been rendered into. */
  #isViewWaiting = false;
  /**
   * Babylon's own timing, saved while a loop's timing replaces it in a frame that Babylon began.
   */
  #babylonTiming: Pick<FramedEngine, '_deltaTime' | '_fps'> | undefined;
  #restoreViews: (() => void) | undefined;

  constructor(engine: FramedEngine) {
    this.#engine = engine;
  }

  get hasScenes(): boolean {
    return this.#loops.size > 0;
  }

  /** Follows a loop's frames on behalf of a scene, until `owner` is unsubscribed. */
  add(observers: LoopObservers, sceneRender: SceneRender, owner: Subscription): LoopScenes {
    if (!this.#loops.has(observers)) this.#attach(observers);
    const { scenes, detach } = this.#loops.get(observers)!;
    scenes.count++;
    owner.add(() => {
      scenes.delete(sceneRender);
      // A frame that has begun must end, so in mid-frame, detaching waits for the frame's end.
      if (!scenes.count && !scenes.isInFrame) detach();
    });
    return scenes;
  }

  /** Runs a scene's slot: renders the scene, or queues it for the engine's views. */
  draw(scenes: LoopScenes, sceneRender: SceneRender): void {
    // The loop's first scene may have been added after the frame started.
    if (!scenes.isInFrame) this.#onLoopFrameStart(scenes, 0);
    if (isBackgroundFrame() || this.#engine._contextWasLost) return;

    scenes.applyTiming();
    sceneRender.isDue = true;
    if (!this.#engine.views?.length) return render(sceneRender);
    scenes.queue(sceneRender);
    this.#areViewsStale = true;
    const mayOtherLoopsFollow = this.#readingSource !== undefined && this.#loops.size > 1;
    if (scenes.isAllQueued && !mayOtherLoopsFollow) this.#drawViews();
  }

  /** Emits a clock reading between Babylon's frames. All loops on the clock share one frame. */
  emitBetweenFrames(emit: () => void): void {
    this.#readingSource = 'between frames';
    try {
      emit();
    } finally {
      this.#readingSource = undefined;
      this.#endEngineFrame();
    }
  }

  /**
   * Emits a clock reading from a callback of the render loop, and draws the view that Babylon is
   * at.
   */
  emitInBabylonFrame(emit: () => void): void {
    const outer = this.#readingSource;
    this.#readingSource ??= "in Babylon's frame";
    try {
      emit();
    } finally {
      this.#readingSource = outer;
    }
    this.#renderView();
  }

  #attach(observers: LoopObservers): void {
    const scenes = new LoopScenes(this.#engine);
    const stopObserving = observers.add({
      frameStarted: (_index, elapsedMs) => this.#onLoopFrameStart(scenes, elapsedMs),
      frameEnded: () => {
        if (scenes.isInFrame) this.#onLoopFrameEnd(scenes);
        if (!scenes.count) detach();
      },
    });
    const detach = (): void => {
      stopObserving();
      this.#loops.delete(observers);
      if (!this.hasScenes) this.#restoreViews?.();
    };
    if (!this.hasScenes) this.#restoreViews = this.#interceptViews();
    this.#loops.set(observers, { scenes, detach });
  }

  #onLoopFrameStart(scenes: LoopScenes, elapsedMs: number): void {
    const engine = this.#engine;
    scenes.startFrame(elapsedMs);
    this.#loopsInFrame++;
    if (this.#doesBabylonRunFrames()) {
      this.#babylonTiming ??= { _deltaTime: engine._deltaTime, _fps: engine._fps };
    } else if (!this.#isOpen && this.#canBegin()) {
      this.#isOpen = true;
      tryOrReport(() => engine.beginFrame());
    }
    scenes.applyTiming();
  }

  #onLoopFrameEnd(scenes: LoopScenes): void {
    scenes.isInFrame = false;
    if (--this.#loopsInFrame) return;
    if (this.#babylonTiming) Object.assign(this.#engine, this.#babylonTiming);
    this.#babylonTiming = undefined;
    if (this.#readingSource !== 'between frames') this.#endEngineFrame();
  }

  #endEngineFrame(): void {
    if (!this.#isOpen) return;
    if (this.#areViewsStale) this.#drawViews();
    this.#isOpen = false;
    if (!this.#engine.isDisposed) tryOrReport(() => this.#engine.endFrame());
  }

  #doesBabylonRunFrames(): boolean {
    if (this.#readingSource) return this.#readingSource === "in Babylon's frame";
    return this.#engine.activeRenderLoops.some((callback) => callback !== this.clockCallback);
  }

  /**
   * A frame that draws nothing is begun too, since its end is when Babylon releases disposed
   * shaders. The exception is WebGPU's snapshot rendering, which might record the empty frame and
   * show it from then on.
   */
  #canBegin(): boolean {
    const engine = this.#engine;
    return !engine._contextWasLost && !(isBackgroundFrame() && engine.snapshotRendering);
  }

  /** Goes through the views as Babylon's render loop does, unless that loop is going to. */
  #drawViews(): void {
    const engine = this.#engine;
    this.#areViewsStale = false;
    if (!this.#isOpen || engine.isDisposed) return;
    tryOrReport(() => engine._renderViews() || engine._renderFrame());
  }

  /** Renders the scenes into each view, whether Babylon or `#drawViews` iterates over the views. */
  #interceptViews(): () => void {
    return intercept(this.#engine, '_renderFrame', (runCallbacks) => {
      this.#isViewWaiting = true;
      if (!this.#isOpen) runCallbacks();
      this.#renderView();
    });
  }

  #renderView(): void {
    const engine = this.#engine;
    const { views, activeView, _deltaTime, _fps } = engine;
    const isWaiting = this.#isViewWaiting;
    this.#isViewWaiting = false;
    if (!isWaiting || !views?.length) return;
    for (const { scenes } of this.#loops.values()) scenes.renderView(activeView, views);
    engine._deltaTime = _deltaTime;
    engine._fps = _fps;
  }
}
