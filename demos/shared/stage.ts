import { Engine, Scene } from 'babylonjs';
import { disposed } from 'tickstream/babylon';
import { element } from './dom';

/**
 * Calls `play` with an empty scene on a canvas, by default the page's first, which is kept sharp as
 * its size changes. Without WebGL the page says so instead.
 */
export function withStage(play: (scene: Scene) => void, canvas = firstCanvas()): void {
  if (!Engine.IsSupported) {
    showNotice('This demo needs WebGL, which this browser lacks or has switched off.', canvas);
    return;
  }

  const engine = new Engine(canvas, true, { limitDeviceRatio: 2 }, true);
  // Resizing blanks the canvas, so it waits until a scene is about to be drawn.
  let resized = false;
  const observer = new ResizeObserver(() => (resized = true));
  observer.observe(canvas);
  disposed(engine).subscribe(() => observer.disconnect());

  const scene = new Scene(engine);
  scene.onBeforeAnimationsObservable.add(() => {
    if (resized) engine.resize();
    resized = false;
  });
  play(scene);
}

/** Replaces a canvas with the reason why the demo cannot run. */
export function showNotice(text: string, canvas = firstCanvas()): void {
  const message = document.createElement('p');
  message.className = 'notice';
  message.role = 'alert';
  message.textContent = text;
  canvas.replaceWith(message);
}

function firstCanvas(): HTMLCanvasElement {
  return element('canvas', HTMLCanvasElement);
}
