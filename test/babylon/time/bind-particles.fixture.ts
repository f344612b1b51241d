import * as BABYLON from 'babylonjs';
import { firstValueFrom, skipWhile } from 'rxjs';
import { createLoop, type TimeSource } from 'tickstream';
import { bindAnimation, bindParticles, engineClock, renderScene } from 'tickstream/babylon';
import { manualClock } from 'tickstream/testing';

export type Kind = 'cpu' | 'gpu';

const [width, height, laneHeight] = [1024, 64, 8];
const canvas = Object.assign(document.createElement('canvas'), { width, height });
const engine = new BABYLON.Engine(canvas, false, { preserveDrawingBuffer: true });
const scene = new BABYLON.Scene(engine);
scene.clearColor.set(0, 0, 0, 1);
Object.assign(new BABYLON.FreeCamera('camera', new BABYLON.Vector3(0, 0, -10), scene), {
  mode: BABYLON.Camera.ORTHOGRAPHIC_CAMERA,
  orthoLeft: -8,
  orthoRight: width - 8,
  orthoBottom: 0,
  orthoTop: height,
});

/** Particles that fly along a lane of their own, a pixel in 10 ms. Their times are in seconds. */
function createSystem(kind: Kind, lane = 0) {
  const system =
    kind === 'cpu'
      ? new BABYLON.ParticleSystem(kind, 500, scene)
      : new BABYLON.GPUParticleSystem(kind, { capacity: 500, emitRateControl: true }, scene);
  const white = new Uint8Array([255, 255, 255, 255]);
  system.particleTexture = BABYLON.RawTexture.CreateRGBATexture(white, 1, 1, scene);
  system.emitter = new BABYLON.Vector3(0, (lane + 0.5) * laneHeight, 0);
  system.createPointEmitter(BABYLON.Vector3.Right(), BABYLON.Vector3.Right());
  system.colorDead.set(1, 1, 1, 1);
  system.minSize = system.maxSize = 4;
  system.minEmitPower = system.maxEmitPower = 100;
  system.minLifeTime = system.maxLifeTime = 100;
  system.updateSpeed = 1 / 60;
  system.emitRate = 0;
  return system;
}

/** How many milliseconds the foremost particle of a lane is drawn to have flown; NaN for none. */
function flown(lane = 0) {
  const gl = canvas.getContext('webgl2')!;
  const row = new Uint8Array(width * 4);
  gl.readPixels(0, (lane + 0.5) * laneHeight, width, 1, gl.RGBA, gl.UNSIGNED_BYTE, row);
  for (let x = width - 1; x >= 0; x--) if (row[x * 4]! > 128) return (x - 9) * 10;
  return NaN;
}

async function ready() {
  while (!scene.particleSystems.map((system) => system.isReady()).every(Boolean)) {
    await new Promise(requestAnimationFrame);
  }
}

function createClip() {
  const target = { played: 0 };
  const animation = new BABYLON.Animation('clip', 'played', 1000, 0);
  animation.setKeys([0, 1e6].map((frame) => ({ frame, value: frame })));
  const group = new BABYLON.AnimationGroup('clip', scene);
  group.addTargetedAnimation(animation, target);
  return { group, target };
}

/** On the display's own clock: a clip and both kinds of particles at each scale, and unbound. */
async function race() {
  const loop = createLoop({ clock: engineClock(engine) });
  const runners = [0, 0.5, 1, undefined].map((scale, index) => {
    const clip = createClip();
    const systems = [createSystem('cpu', 2 * index), createSystem('gpu', 2 * index + 1)];
    if (scale !== undefined) {
      const timeline = loop.timeline(`at ${scale}`);
      timeline.scale = scale;
      bindAnimation(timeline, clip.group);
      for (const system of systems) bindParticles(timeline, system);
    }
    return { ...clip, systems };
  });
  await ready();
  renderScene(loop, scene);
  loop.start();
  const drawn$ = loop.timeline('at 1').frames({ phase: 'draw', after: 'render' });
  const drawnAt = (time: number) => firstValueFrom(drawn$.pipe(skipWhile((f) => f.time < time)));

  await drawnAt(50);
  for (const { group, systems } of runners) {
    group.play();
    for (const system of systems) Object.assign(system, { manualEmitCount: 1 }).start();
  }
  // Babylon reads the wall clock once for animations and once for particles.
  const wall = { before: 0, after: 0, engine: 0 };
  scene.onBeforeAnimationsObservable.add(() => (wall.before = performance.now()));
  scene.onAfterAnimationsObservable.add(() => {
    wall.after = performance.now();
    wall.engine += Math.min(Math.max(engine.getDeltaTime(), 1), 1000);
  });
  const start = await drawnAt(0);
  const first = { ...wall };
  const end = await drawnAt(start.time + 800);
  loop.stop();
  const result = {
    game: end.time - start.time,
    wall: { least: wall.before - first.after, most: wall.after - first.before },
    engine: wall.engine - first.engine,
  };
  const drawn = runners.map(({ target }, index) => ({
    clip: target.played,
    cpu: flown(2 * index),
  }));
  scene.render(); // Babylon draws GPU particles as they were before their latest step.
  const progress = drawn.map((each, index) => ({ ...each, gpu: flown(2 * index + 1) }));
  return { ...result, progress };
}

/** One system on `world`, in a loop that runs frames of 20 ms by hand. */
async function rig(kind: Kind) {
  const clock = manualClock();
  const loop = createLoop({ clock, step: 20 });
  const world = loop.timeline('world');
  const system = createSystem(kind);
  const bind = (time: TimeSource) => bindParticles(time, system);
  const binding = bind(world);
  const rendering = renderScene(loop, scene);
  const frames = (count: number) => {
    for (let i = 0; i < count; i++) clock.advance(20);
  };
  const launch = () => {
    system.manualEmitCount = 1;
    system.start();
    frames(1);
  };
  const scale = (value: number) => {
    world.scale = value;
    frames(1);
  };
  /** Where the particles are, and not where a GPU system drew them before its latest step. */
  const reached = () => {
    if (kind === 'gpu') scene.render();
    return flown();
  };
  const tools = { frames, launch, scale, bind, flown, reached, ready, createSystem, renderScene };
  await ready();
  loop.start();
  frames(2);
  return { BABYLON, scene, loop, world, system, binding, rendering, ...tools };
}

export type Rig = Awaited<ReturnType<typeof rig>>;
export type Race = Awaited<ReturnType<typeof race>>;
Object.assign(window, { race, rig });
