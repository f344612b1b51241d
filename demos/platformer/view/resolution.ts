import { type Engine, PassPostProcess, type Scene } from 'babylonjs';

const SOFTWARE_RENDERERS = /SwiftShader|llvmpipe|softpipe|Basic Render/i;
const SOFTWARE_PIXELS = 160_000;

/** Where WebGL runs without a graphics card, gives up some sharpness for a playable frame rate. */
export function limitSoftwareResolution(scene: Scene, canvas: HTMLCanvasElement): void {
  const engine = scene.getEngine() as Engine;
  if (!SOFTWARE_RENDERERS.test(engine.getGlInfo().renderer)) return;
  const pixels = canvas.clientWidth * canvas.clientHeight;
  engine.setHardwareScalingLevel(Math.max(1, Math.sqrt(pixels / SOFTWARE_PIXELS)));
  // With a post-process the scene is drawn into a texture, which has no antialiasing.
  new PassPostProcess('no antialiasing', 1, scene.activeCamera);
}
