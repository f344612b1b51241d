import type { EngineView, FramedEngine, RenderedScene } from './internals';
import { isShownIn } from './scene-camera';

/** The number of frames over which `engine.getFps()` is smoothed, as in Babylon. */
const FPS_WINDOW_FRAMES = 30;

/** One subscription of `renderScene`. */
export interface SceneRender {
  readonly scene: RenderedScene;
  /** True from the scene's slot until it is next rendered. */
  isDue: boolean;
  /** Ends the subscription with an error. */
  fail(error: unknown): void;
}

/** The scenes that one loop draws on one engine, and the timing that they are drawn with. */
export class LoopScenes {
  /** The number of scenes, including those whose slot has not run yet. */
  count = 0;
  /** True from the start of the loop's frame to its end. */
  isInFrame = false;
  readonly #engine: FramedEngine;
  /** The queued scenes, in the order of their slots. */
  readonly #renders = new Set<SceneRender>();
  #queuedCount = 0;
  #elapsedMs = 0;
  #averageMs = 0;
  #sampleCount = 0;

  constructor(engine: FramedEngine) {
    this.#engine = engine;
  }

  /** Whether every scene has had its slot in this frame. */
  get isAllQueued(): boolean {
    return this.#queuedCount >= this.count;
  }

  startFrame(elapsedMs: number): void {
    this.isInFrame = true;
    this.#queuedCount = 0;
    this.#elapsedMs = elapsedMs;
    if (!elapsedMs) return;
    this.#sampleCount = Math.min(this.#sampleCount + 1, FPS_WINDOW_FRAMES);
    this.#averageMs += (elapsedMs - this.#averageMs) / this.#sampleCount;
  }

  /** Makes the engine's delta and frame rate those of this loop. Cameras move by both. */
  applyTiming(): void {
    this.#engine._deltaTime = this.#elapsedMs;
    if (this.#sampleCount) this.#engine._fps = 1000 / this.#averageMs;
  }

  /** Queues a scene for the engine's views. */
  queue(sceneRender: SceneRender): void {
    this.#queuedCount++;
    this.#renders.delete(sceneRender);
    this.#renders.add(sceneRender);
  }

  delete(sceneRender: SceneRender): void {
    this.count--;
    this.#renders.delete(sceneRender);
  }

  /** Renders the queued scenes that `view` shows. */
  renderView(view: EngineView | null | undefined, views: readonly EngineView[]): void {
    this.applyTiming();
    for (const sceneRender of this.#renders) {
      if (!view || isShownIn(view, sceneRender.scene, views)) render(sceneRender);
    }
  }
}

/**
 * Renders a scene. Only its first render after its slot moves time on, so that every view shows the
 * same moment. An error ends only this subscription, and lets Babylon finish the view and the
 * frame.
 */
export function render(sceneRender: SceneRender): void {
  const { scene, isDue } = sceneRender;
  sceneRender.isDue = false;
  try {
    if (isDue) scene.render();
    else renderSameMoment(scene);
  } catch (error) {
    sceneRender.fail(error);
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
