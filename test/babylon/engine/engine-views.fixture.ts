import { Color3, Color4, Engine, FreeCamera, MeshBuilder, ParticleSystem } from 'babylonjs';
import { Matrix, RawTexture, Scene, StandardMaterial, Vector3 } from 'babylonjs';
import { map } from 'rxjs';
import { createLoop, limitRate } from 'tickstream';
import { drawCommands, drawOnce, engineClock, occlusion, renderScene } from 'tickstream/babylon';
import { manualClock } from 'tickstream/testing';

const SIZE = 32;
const FRAME_MS = 10;
const COLORS = { '255,0,0': 'red', '0,255,0': 'green', '0,0,255': 'blue', '255,255,255': 'white' };

export interface Setting {
  clock: 'engine' | 'manual';
  /** Whether the loop skips every second frame. */
  paced?: boolean;
  /** Whether the engine's render loop has a callback of the user's. */
  callback?: boolean;
}

let engine: Engine | undefined;
let now = performance.now();
performance.now = () => now;

/** An engine in place of the last one, and a loop. Display frames come when `run` is called. */
function createStage(setting: Setting) {
  engine?.dispose();
  const current = (engine = new Engine(document.createElement('canvas')));
  let request: ((timestamp: number) => void) | undefined;
  current.customAnimationFrameRequester = {
    requestAnimationFrame: (callback: typeof request) => ((request = callback), 1),
  };
  const manual = manualClock();
  const loop = createLoop({
    clock: setting.clock === 'engine' ? engineClock(current) : manual,
    ...(setting.paced && { pace: limitRate(500 / FRAME_MS) }),
  });
  if (setting.callback) current.runRenderLoop(() => {});
  loop.start();

  async function run(frames: number) {
    for (let count = 0; count < frames; count++) {
      now += FRAME_MS;
      manual.advance(FRAME_MS);
      request?.(now);
      // The browser shows the frame, and empties the engine's own canvas.
      await new Promise(requestAnimationFrame);
    }
  }

  function addScene(background?: Color3) {
    const scene = new Scene(current);
    scene.autoClear = Boolean(background);
    if (background) scene.clearColor = Color4.FromColor3(background);
    renderScene(loop, scene);
    return scene;
  }

  /** Adds a view, and returns a way to read the colours at its centre and in its corner. */
  function addView(camera: FreeCamera) {
    const canvas = document.body.appendChild(document.createElement('canvas'));
    canvas.style.cssText = `width: ${SIZE}px; height: ${SIZE}px`;
    current.registerView(canvas, camera, true);
    const colorAt = (at: number) => {
      const rgb = canvas.getContext('2d')!.getImageData(at, at, 1, 1).data.slice(0, 3).join();
      return COLORS[rgb as keyof typeof COLORS] ?? rgb;
    };
    return () => `${colorAt(SIZE / 2)} on ${colorAt(1)}`;
  }

  async function settle() {
    await run(2);
    await Promise.all(current.scenes.map((scene) => scene.whenReadyAsync()));
    await run(14);
  }
  return { engine: current, loop, run, settle, addScene, addView };
}

function addCamera(scene: Scene, z: number) {
  const camera = new FreeCamera('camera', new Vector3(0, 0, z), scene);
  camera.setTarget(Vector3.Zero());
  return camera;
}

function addBox(scene: Scene, color: Color3, z = 0, size = 1) {
  const box = MeshBuilder.CreateBox('box', { size }, scene);
  box.position.z = z;
  box.material = Object.assign(new StandardMaterial('paint', scene), { emissiveColor: color });
  return box;
}

const scenarios = {
  /** A red copy and a green box in a row, seen from both ends, under a HUD with a white corner. */
  async twoViews(setting: Setting) {
    const stage = createStage(setting);
    const scene = stage.addScene(Color3.Blue());
    const views = [-5, 5].map((z) => stage.addView(addCamera(scene, z)));
    addBox(scene, Color3.Green(), 1);
    const marker = addBox(scene, Color3.Red());
    marker.setEnabled(false);
    const copy = drawOnce(marker, Matrix.Translation(0, 0, -1));
    stage.loop.frame$
      .pipe(
        map(() => copy),
        drawCommands(stage.loop),
      )
      .subscribe();
    const hud = stage.addScene();
    addCamera(hud, -5);
    addBox(hud, Color3.White()).position.set(-2, 2, 0);

    const sparks = new ParticleSystem('sparks', 1, scene);
    const particleTexture = RawTexture.CreateRGBATexture(new Uint8Array(4), 1, 1, scene);
    Object.assign(sparks, { particleTexture, manualEmitCount: 1, updateSpeed: 1 / 60 });
    Object.assign(sparks, { minLifeTime: 99, maxLifeTime: 99 });
    sparks.start();
    await stage.settle();

    const counts = { loopFrames: 0, engineFrames: -stage.engine.frameId };
    stage.loop.frame$.subscribe(() => counts.loopFrames++);
    const { age } = sparks.particles[0]!;
    const pictures = new Set<string>();
    for (let count = 0; count < 6; count++) {
      await stage.run(1);
      pictures.add(views.map((look) => look()).join(', '));
    }
    counts.engineFrames += stage.engine.frameId;
    const agedMs = Math.round(1000 * (sparks.particles[0]!.age - age));
    return { ...counts, agedMs, pictures: [...pictures] };
  },

  /** Each scene has a view of its own. Then the first scene's render throws. */
  async twoScenes(setting: Setting) {
    const stage = createStage(setting);
    const scenes = [Color3.Red(), Color3.Green()].map(stage.addScene);
    const views = scenes.map((scene) => stage.addView(addCamera(scene, -5)));
    await stage.settle();
    const before = views.map((look) => look());
    scenes[0]!.onBeforeRenderObservable.add(() => {
      throw new Error('broken');
    });
    scenes[1]!.clearColor = Color4.FromColor3(Color3.Blue());
    await stage.run(2);
    return { before, after: views[1]!(), activeView: stage.engine.activeView };
  },

  /** A wall hides a statue from the first view only. */
  async hiddenInOne(setting: Setting) {
    const stage = createStage(setting);
    const scene = stage.addScene(Color3.Blue());
    const cameras = [-5, 5].map((z) => addCamera(scene, z));
    const views = cameras.map(stage.addView);
    addBox(scene, Color3.Green(), -2, 1.5);
    const emitted: boolean[] = [];
    const statue = addBox(scene, Color3.Red());
    await stage.settle();
    occlusion(statue).subscribe((visible) => emitted.push(visible));
    await stage.settle();
    const seen = { pictures: views.map((look) => look()), emitted: [...emitted] };
    cameras[1]!.setTarget(new Vector3(0, 0, 10));
    await stage.settle();
    return { ...seen, afterTurning: emitted };
  },
};

declare global {
  var views: typeof scenarios;
}
globalThis.views = scenarios;
