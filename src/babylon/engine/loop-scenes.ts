import type { EngineView, FramedEngine, RenderedScene } from './internals';
import { isShownIn } from './scene-camera';

/** The number of frames over which `engine.getFps()` is smoothed, as in Babylon. */
const FPS_WINDOW_FRAMES = 30;

/** One subscription of `renderScene`. */
export interface Drawing {
  readonly scene: RenderedScene;
  /** True from the scene's slot until it is next rendered. */
  isDue: boolean;
  /** Ends the subscription with an error. */
  fail(error: unknown): void;
}

/** The scenes that one loop draws on one engine, and the timing that they are drawn with. */
export class LoopScenes {
  /** How many drawings there are, including those whose slot has not run yet. */
  count = 0;
  /** True from the start of the loop's frame to its end. */
  isInFrame = false;
  readonly #engine: FramedEngine;
  /** In the order of their slots. */
  readonly #drawings = new Set<Drawing>();
  #queued = 0;
  #elapsedMs = 0;
  #averageMs = 0;
  #samples = 0;

  constructor(engine: FramedEngine) {
    this.#engine = engine;
  }

  /** Whether every drawing has had its slot in this frame. */
  get isAllQueued(): boolean {
    return this.#queued >= this.count;
  }

  startFrame(elapsedMs: number): void {
    this.isInFrame = true;
    this.#queued = 0;
    this.#elapsedMs = elapsedMs;
    if (!elapsedMs) return;
    this.#samples = Math.min(this.#samples + 1, FPS_WINDOW_FRAMES);
    this.#averageMs += (elapsedMs - this.#averageMs) / this.#samples;
  }

  /** Makes the engine's delta and frame rate those of this loop. Cameras move by both. */
  applyTiming(): void {
    this.#engine._deltaTime = this.#elapsedMs;
    if (this.#samples) this.#engine._fps = 1000 / this.#averageMs;
  }

  /** Keeps a drawing for the engine's views. */
  queue(drawing: Drawing): void {
    this.#queued++;
    this.#drawings.delete(drawing);
    this.#drawings.add(drawing);
  }

  delete(drawing: Drawing): void {
    this.count--;
    this.#drawings.delete(drawing);
  }

  /** Renders the queued scenes that `view` shows. */
  renderView(view: EngineView | null | undefined, views: readonly EngineView[]): void {
    this.applyTiming();
    for (const drawing of this.#drawings) {
      if (!view || isShownIn(view, drawing.scene, views)) render(drawing);
    }
  }
}

/**
 * Renders a scene. Only its first render after its slot moves time on, so that every view shows the
 * same moment. An error ends the drawing alone, and lets Babylon finish the view and the frame.
 */
export function render(drawing: Drawing): void {
  const { scene, isDue } = drawing;
  drawing.isDue = false;
  try {
    if (isDue) scene.render();
    else renderSameMoment(scene);
  } catch (error) {
    drawing.fail(error);
  }
}

function renderSameMoment(scene: RenderedScene): void {
  const ratio = scene._animationRatio;
  scene._animationRatio = Number.EPSILON; // Particles would take 0 for 1.
  try {
    scene.render(true, true);
  } finally {
    scene._animationRatio = ratio;
  }
}
