// How Babylon's engine and scene look from inside, as far as frames go. Members that start with an
// underscore are private to Babylon. engine-frame.test.ts and engine-views.test.ts pin them.

/** A canvas that `engine.registerView` has added. */
export interface EngineView {
  readonly enabled: boolean;
  readonly camera?: ViewCamera | readonly ViewCamera[];
}

interface ViewCamera {
  getScene(): unknown;
}

/**
 * An object that requests frames in place of the display. WebXR sets one with a `renderFunction`.
 */
export interface FrameRequester {
  renderFunction?: (timestamp?: number, ...rest: unknown[]) => void;
}

export interface FramedEngine {
  readonly isDisposed: boolean;
  readonly activeRenderLoops: readonly unknown[];
  readonly customAnimationFrameRequester: FrameRequester | null;
  readonly skipFrameRender: boolean;
  readonly renderEvenInBackground: boolean;
  readonly snapshotRendering: boolean;
  readonly views?: readonly EngineView[];
  readonly activeView?: EngineView | null;
  runRenderLoop(callback: () => void): void;
  stopRenderLoop(callback: () => void): void;
  beginFrame(): void;
  endFrame(): void;
  readonly _contextWasLost: boolean;
  readonly _windowIsBackground: boolean;
  /** The results of `getDeltaTime` and `getFps`. `beginFrame` measures both by the wall clock. */
  _deltaTime: number;
  _fps: number;
  /** The render loop calls this method before each frame. True skips the frame, for `maxFPS`. */
  _isOverFrameTime: (timestamp?: number) => boolean;
  /** Calls `_renderFrame` for each view, and copies the picture to it. False if there is no view. */
  _renderViews(): boolean;
  /** Calls the render loop's callbacks. */
  _renderFrame: () => void;
}

export interface RenderedScene {
  render(updateCameras?: boolean, ignoreAnimations?: boolean): void;
  getEngine(): FramedEngine;
  /** The share of 1/60 s by which particles advance in a render. */
  _animationRatio: number;
}
