// Draws the same poses twice, as a crowd and as ordinary meshes, so that the pictures can be compared.
import * as B from 'babylonjs';
import { of, type Subscription } from 'rxjs';
import { createLoop } from 'tickstream';
import { type CrowdFrame, drawCrowd, renderScene } from 'tickstream/babylon';
import { createHeap, createTable } from 'tickstream/columns';
import { manualClock } from 'tickstream/testing';

export type Stage = Awaited<ReturnType<typeof createStage>>;

/** A row's position from the middle of the stage, and its scale. */
type Pose = { x: number; y: number; z: number; sx?: number; sy?: number; sz?: number };

/** The stage is away from the origin, so that a crowd which misses the camera shows it. */
const MIDDLE_X = 500;
const RED = { r: 1, g: 0.2, b: 0.2 };
const BLUE = { r: 0.2, g: 0.4, b: 1 };

async function createStage(api: 'webgl' | 'webgpu' = 'webgl') {
  const canvas = document.querySelector('canvas')!;
  const engine =
    api === 'webgl'
      ? new B.Engine(canvas, false)
      : new B.WebGPUEngine(canvas, { antialias: false });
  if (engine instanceof B.WebGPUEngine) await engine.initAsync();
  const scene = new B.Scene(engine);
  const camera = new B.FreeCamera('camera', new B.Vector3(MIDDLE_X, 5, -9), scene);
  camera.setTarget(new B.Vector3(MIDDLE_X, 0, 0));
  const sun = new B.DirectionalLight('sun', new B.Vector3(0.2, -1, 0.4), scene);
  sun.position.set(MIDDLE_X - 4, 20, -8);
  sun.shadowFrustumSize = 24;
  sun.shadowMinZ = 1;
  sun.shadowMaxZ = 50;

  const matte = () =>
    Object.assign(new B.StandardMaterial('matte'), { specularColor: B.Color3.Black() });
  const ground = B.CreateGround('ground', { width: 12, height: 12 }, scene);
  const groundMaterial = (ground.material = matte());
  ground.position.x = MIDDLE_X;
  ground.receiveShadows = true;

  // A pyramid on its side looks different under every mirroring.
  const mesh = B.CreateCylinder('pyramid', { diameterTop: 0, diameterBottom: 2, tessellation: 3 });
  mesh.rotation.set(0.4, 0.3, 1.2);
  mesh.bakeCurrentTransformIntoVertices();
  mesh.material = matte();
  const model = mesh.clone('model').makeGeometryUnique();
  mesh.isVisible = model.isVisible = false;
  /** The list of the shadow map or the mirror. */
  const casters: B.AbstractMesh[] = [mesh];

  const clock = manualClock();
  const loop = createLoop({ clock, step: 10 });
  const columns = { r: 'f32', g: 'f32', b: 'f32' } as const;
  const table = createTable(createHeap({ megabytes: 1 }), { capacity: 16, pose: true, columns });
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d')!;
  let poses: (Pose & typeof RED)[] = [];
  let crowd: Subscription | undefined;
  let report: CrowdFrame | undefined;
  let failure: string | undefined;
  renderScene(loop, scene);
  loop.start();

  /** Draws frames until the shaders are ready, and gives the pixels of the last. */
  async function picture() {
    for (let frame = 0; frame < 3; frame++) {
      if (frame === 1) await scene.whenReadyAsync(true);
      await new Promise(requestAnimationFrame);
      clock.advance(10);
    }
    copy.drawImage(canvas, 0, 0);
    return copy.getImageData(0, 0, canvas.width, canvas.height).data;
  }

  function countDifferences(a: Uint8ClampedArray, b: Uint8ClampedArray) {
    let count = 0;
    for (let at = 0; at < a.length; at += 4) {
      if ([0, 1, 2].some((channel) => Math.abs(a[at + channel]! - b[at + channel]!) > 8)) count++;
    }
    return count;
  }

  function addOrdinaryMesh({ x, y, z, sx = 1, sy = 1, sz = 1, r, g, b }: Pose & typeof RED) {
    const ordinary = model.clone('ordinary');
    ordinary.isVisible = true;
    ordinary.position.set(x, y, z);
    ordinary.scaling.set(sx, sy, sz);
    ordinary.material = Object.assign(matte(), { diffuseColor: new B.Color3(r, g, b) });
    casters.push(ordinary);
    return ordinary;
  }

  return {
    engine,
    picture,
    failure: () => failure,

    setRows(rows: Pose[]) {
      poses = rows.map((row, i) => ({ ...row, x: MIDDLE_X + row.x, ...(i % 2 ? BLUE : RED) }));
      table.clear();
      for (const pose of poses) table.add(pose);
    },

    draw(options: { cull?: boolean } = {}) {
      crowd = of(table)
        .pipe(drawCrowd(loop, { levels: [mesh], color: true, ...options }))
        .subscribe({
          next: (frame) => (report = frame),
          error: (error) => (failure = String(error)),
        });
    },

    addShadows() {
      new B.ShadowGenerator(256, sun).getShadowMap()!.renderList = casters;
    },

    addMirror() {
      const mirror = new B.MirrorTexture('mirror', 256, scene);
      mirror.mirrorPlane = new B.Plane(0, -1, 0, 0);
      mirror.renderList = casters;
      groundMaterial.diffuseColor.set(0.1, 0.1, 0.1);
      groundMaterial.reflectionTexture = mirror;
    },

    async useFrameGraph({ shadows }: { shadows: boolean }) {
      const graph = new B.FrameGraph(scene);
      const clear = new B.FrameGraphClearTextureTask('clear', graph);
      clear.clearDepth = true;
      clear.targetTexture = B.backbufferColorTextureHandle;
      clear.depthTexture = B.backbufferDepthStencilTextureHandle;
      graph.addTask(clear);

      const objects = new B.FrameGraphObjectRendererTask('objects', graph, scene);
      if (shadows) {
        const task = new B.FrameGraphShadowGeneratorTask('shadows', graph);
        Object.assign(task, { mapSize: 256, light: sun, camera });
        task.objectList = { meshes: casters, particleSystems: [] };
        graph.addTask(task);
        objects.shadowGenerators = [task];
      }
      objects.targetTexture = clear.outputTexture;
      objects.depthTexture = clear.outputDepthTexture;
      objects.objectList = { meshes: scene.meshes, particleSystems: [] };
      objects.camera = camera;
      graph.addTask(objects);
      await graph.buildAsync();
      scene.frameGraph = graph;
    },

    async loseContext() {
      const loser = (engine as B.Engine)._gl.getExtension('WEBGL_lose_context')!;
      const next = (events: B.Observable<B.AbstractEngine>) =>
        new Promise((done) => events.addOnce(done));
      const lost = next(engine.onContextLostObservable);
      loser.loseContext();
      await lost;
      await new Promise((resolve) => setTimeout(resolve));
      // The manual clock draws on while the context is lost.
      clock.advance(10);
      const restored = next(engine.onContextRestoredObservable);
      loser.restoreContext();
      await restored;
    },

    /** Ends the crowd. Counts the pixels that ordinary meshes colour, and those that it got wrong. */
    async compare() {
      const asCrowd = await picture();
      const drawn = report?.drawn;
      crowd?.unsubscribe();
      engine.snapshotRendering = false;
      const empty = await picture();
      poses.forEach(addOrdinaryMesh);
      const expected = await picture();
      return {
        drawn,
        coloured: countDifferences(expected, empty),
        wrong: countDifferences(expected, asCrowd),
      };
    },
  };
}

Object.assign(window, { createStage });
