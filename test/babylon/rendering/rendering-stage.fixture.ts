import { Color3, Engine, FreeCamera, HemisphericLight, MeshBuilder } from 'babylonjs';
import { NodeRenderGraph, Scene, SceneInstrumentation, StandardMaterial, Vector3 } from 'babylonjs';
import { createLoop } from 'tickstream';
import { renderScene } from 'tickstream/babylon';
import { manualClock } from 'tickstream/testing';

const SIZE = 128;
const engine = new Engine(document.querySelector('canvas'), false, { preserveDrawingBuffer: true });
engine.setSize(SIZE, SIZE);

/** A lit scene in place of the last one, seen from z = -10, and a loop that is moved by hand. */
export function createStage(rightHanded = false) {
  engine.scenes[0]?.dispose();
  const scene = new Scene(engine);
  scene.useRightHandedSystem = rightHanded;
  const camera = new FreeCamera('camera', new Vector3(0, 0, -10), scene);
  camera.setTarget(Vector3.Zero());
  const light = new HemisphericLight('light', new Vector3(1, 2, -1), scene);
  const { drawCallsCounter } = new SceneInstrumentation(scene);
  const clock = manualClock();
  const loop = createLoop({ clock });
  renderScene(loop, scene);
  loop.start();

  function paint(color: Color3) {
    const material = new StandardMaterial('paint', scene);
    material.diffuseColor = color;
    return material;
  }
  const [red, grey] = [paint(Color3.Red()), paint(Color3.Gray())];

  /** Draws a frame, waits for the GPU, and tells what was drawn. */
  async function frame() {
    clock.advance(16);
    const drawCalls = drawCallsCounter.current;
    const pixels = (await engine.readPixels(0, 0, SIZE, SIZE)) as Uint8Array;
    await new Promise(requestAnimationFrame);
    const isRed = (value: number, i: number) => i % 4 === 0 && value > pixels[i + 1]! + 20;
    const triangles = scene.getActiveIndices() / 3;
    return { drawCalls, triangles, pixels, red: pixels.filter(isRed).length };
  }

  /** The frame after shaders have compiled and queries have been answered. */
  async function settle() {
    await frame();
    await scene.whenReadyAsync();
    for (let i = 0; i < 7; i++) await frame();
    return frame();
  }

  function ball(x = 0, y = 0, z = 0) {
    const mesh = MeshBuilder.CreateSphere('ball', { segments: 4 }, scene);
    mesh.position.set(x, y, z);
    mesh.material = red;
    return mesh;
  }

  function wall() {
    const mesh = MeshBuilder.CreateBox('wall', { width: 3, height: 3, depth: 0.2 }, scene);
    mesh.position.z = -4;
    mesh.material = grey;
    return mesh;
  }

  /** Draws the scene through Babylon's default frame graph. */
  async function useFrameGraph() {
    const graph = new NodeRenderGraph('graph', scene);
    graph.setToDefault();
    await graph.buildAsync();
    return (scene.frameGraph = graph.frameGraph);
  }

  /** Loses the WebGL context, runs `meanwhile`, and waits until Babylon has restored it. */
  async function loseContext(meanwhile = () => {}) {
    const extension = engine._gl.getExtension('WEBGL_lose_context')!;
    extension.loseContext();
    await new Promise((lost) => engine.onContextLostObservable.addOnce(lost));
    await new Promise((later) => setTimeout(later));
    meanwhile();
    extension.restoreContext();
    await new Promise((restored) => engine.onContextRestoredObservable.addOnce(restored));
  }

  return {
    useFrameGraph,
    loseContext,
    clock,
    scene,
    camera,
    light,
    loop,
    red,
    grey,
    frame,
    settle,
    ball,
    wall,
  };
}

/** How many pixels differ by more than rounding. */
export function difference(a: { pixels: Uint8Array }, b: { pixels: Uint8Array }) {
  const differing = [...a.pixels].flatMap((value, i) =>
    Math.abs(value - b.pixels[i]!) > 3 ? i >> 2 : [],
  );
  return new Set(differing).size;
}
