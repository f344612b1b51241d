import type { Engine } from 'babylonjs';

const SOFTWARE_RENDERERS = /SwiftShader|llvmpipe|softpipe|Basic Render/i;
const SOFTWARE_PIXELS = 140_000;

/** Where WebGL runs without a graphics card, gives up some sharpness for a playable frame rate. */
export function limitSoftwareResolution(engine: Engine, canvas: HTMLCanvasElement): void {
  if (!SOFTWARE_RENDERERS.test(engine.getGlInfo().renderer)) return;
  const pixels = canvas.clientWidth * canvas.clientHeight;
  engine.setHardwareScalingLevel(Math.max(1, Math.sqrt(pixels / SOFTWARE_PIXELS)));
}
