import * as BABYLON from 'babylonjs';
import { createLoop, createZones } from 'tickstream';
import { bindParticles, bindParticlesToZones, renderScene } from 'tickstream/babylon';
import { manualClock } from 'tickstream/testing';

const [width, height] = [512, 256];
const canvas = Object.assign(document.createElement('canvas'), { width, height });
const engine = new BABYLON.Engine(canvas, false, { preserveDrawingBuffer: true });
const scene = new BABYLON.Scene(engine);
scene.clearColor.set(0, 0, 0, 1);
Object.assign(new BABYLON.FreeCamera('camera', new BABYLON.Vector3(0, 0, -10), scene), {
  mode: BABYLON.Camera.ORTHOGRAPHIC_CAMERA,
  orthoLeft: 0,
  orthoRight: width,
  orthoBottom: 0,
  orthoTop: height,
});

const clock = manualClock();
const loop = createLoop({ clock, step: 20 });
const world = loop.timeline('world');
const zones = createZones(world);
renderScene(loop, scene);
loop.start();

/** Particles that fly to the right from (10, y), at 100 pixels a second. */
function configure<System extends BABYLON.ParticleSystem | BABYLON.GPUParticleSystem>(
  system: System,
  y: number,
) {
  const white = new Uint8Array([255, 255, 255, 255]);
  system.particleTexture = BABYLON.RawTexture.CreateRGBATexture(white, 1, 1, scene);
  system.emitter = new BABYLON.Vector3(10, y, 0);
  system.createPointEmitter(BABYLON.Vector3.Right(), BABYLON.Vector3.Right());
  system.colorDead.set(1, 1, 1, 1);
  system.minSize = system.maxSize = 2;
  system.minEmitPower = system.maxEmitPower = 100;
  system.minLifeTime = system.maxLifeTime = 100;
  system.updateSpeed = 1 / 60;
  system.emitRate = 0;
  return system;
}

const rig = {
  BABYLON,
  scene,
  world,
  zones,
  bindParticles,
  bindParticlesToZones,
  cpu: (y: number) => configure(new BABYLON.ParticleSystem('cpu', 4000, scene), y),
  gpu: (y: number) => configure(new BABYLON.GPUParticleSystem('gpu', { capacity: 10 }, scene), y),
  run: (duration: number, fps = 50) => clock.run({ fps, duration }),
  async ready() {
    while (!scene.particleSystems.map((system) => system.isReady()).every(Boolean)) {
      await new Promise(requestAnimationFrame);
    }
  },
  /** The x of the rightmost lit pixel in a row. */
  drawnAt(y: number) {
    const gl = canvas.getContext('webgl2')!;
    const row = new Uint8Array(width * 4);
    gl.readPixels(0, y, width, 1, gl.RGBA, gl.UNSIGNED_BYTE, row);
    for (let x = width - 1; x >= 0; x--) if (row[x * 4]! > 128) return x;
    return NaN;
  },
};

export type Rig = typeof rig;
Object.assign(window, { rig });
