// A crowd on a shared heap, in front of a camera at z = -10, drawn one frame at a time.
import {
  Color4,
  Engine,
  FreeCamera,
  Matrix,
  MeshBuilder,
  Scene,
  SceneInstrumentation,
  StandardMaterial,
  Vector3,
} from 'babylonjs';
import { createLoop, hold } from 'tickstream';
import { drawCrowd, occlusion, renderScene } from 'tickstream/babylon';
import { createHeap, createTable, stepTable } from 'tickstream/columns';
import { manualClock } from 'tickstream/testing';

export type Rig = ReturnType<typeof rig>;

function rig() {
  const engine = new Engine(document.querySelector('canvas'), false);
  const scene = new Scene(engine);
  scene.clearColor = new Color4(0, 0, 0, 1);
  const camera = new FreeCamera('camera', new Vector3(0, 0, -10), scene);
  const instruments = new SceneInstrumentation(scene);
  const material = new StandardMaterial('unlit', scene);
  material.emissiveColor.set(1, 1, 1);
  const box = (name: string) => Object.assign(MeshBuilder.CreateBox(name, {}, scene), { material });
  const levels = ['near', 'middle', 'far'].map(box);

  const clock = manualClock();
  const loop = createLoop({ clock, step: 10 });
  const heap = createHeap({ megabytes: 2 });
  const columns = { r: 'u8', g: 'u8', b: 'u8' } as const;
  const table = createTable(heap, { capacity: 2000, pose: true, columns });
  const crowd = hold(
    loop.tick$.pipe(
      stepTable(table),
      drawCrowd(loop, { levels, distances: [20, 40], color: true }),
    ),
    undefined,
  );
  renderScene(loop, scene);
  loop.start();

  const gl = engine._gl;
  const upload = gl.bufferSubData.bind(gl) as (to: number, at: number, data: Uint8Array) => void;
  let uploaded = 0;
  gl.bufferSubData = (to: number, at: number, data: Uint8Array) => {
    if (to === gl.ARRAY_BUFFER) uploaded += data.byteLength;
    upload(to, at, data);
  };

  const onScreen = (x: number, z: number) =>
    Vector3.Project(
      new Vector3(x, 0, z),
      Matrix.Identity(),
      scene.getTransformMatrix(),
      camera.viewport.toGlobal(engine.getRenderWidth(), engine.getRenderHeight()),
    );

  return {
    table,
    shared: heap.shared,
    addWall: () => {
      const wall = box('wall');
      wall.scaling.set(8, 40, 1);
      wall.position.z = 5;
    },
    watchOcclusion: (level: number) => hold(occlusion(levels[level]!), undefined),
    /** Draws a frame once the shaders are ready, and tells what it took. */
    async frame() {
      clock.advance(10);
      await scene.whenReadyAsync();
      await new Promise(requestAnimationFrame);
      uploaded = 0;
      clock.advance(10);
      return { calls: instruments.drawCallsCounter.current, levels: crowd.value!.levels, uploaded };
    },
    colorAt(x: number, z: number) {
      const [at, pixel] = [onScreen(x, z), new Uint8Array(4)];
      gl.readPixels(at.x, at.y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
      return [...pixel.subarray(0, 3)];
    },
    idAt(x: number, z: number) {
      const at = onScreen(x, z);
      return crowd.value!.idOf(scene.pick(at.x, at.y));
    },
  };
}

Object.assign(window, { rig });
