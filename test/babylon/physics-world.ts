import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { PhysicsBody } from '@babylonjs/core';
import HavokPhysics from '@babylonjs/havok';
import { createLoop } from 'tickstream';
import { createPhysics, renderScene } from 'tickstream/babylon';
import { manualClock } from 'tickstream/testing';
import { type Babylon, createStage } from './packages';

const wasm = createRequire(import.meta.url).resolve('@babylonjs/havok/lib/esm/HavokPhysics.wasm');
const wasmBinary = new Uint8Array(readFileSync(wasm)).buffer;
export const loadHavok = () => HavokPhysics({ wasmBinary });
const sharedHavok = await loadHavok();

export const STEP = 1000 / 60;
type Triple = [number, number, number];

/** A rendered scene with real Havok, stepped by the timeline 'world' of a running loop. */
export function createWorld(
  babylon: Babylon,
  {
    gravity = -10,
    substeps = 1,
    hz = 60,
    useDelta = true,
    havok = sharedHavok,
    onLoop = false,
    render = true,
  } = {},
) {
  const { engine, scene } = createStage(babylon);
  engine.getCaps().instancedArrays = true;
  const vec = (x = 0, y = 0, z = 0) => new babylon.Vector3(x, y, z);
  const plugin = new babylon.HavokPlugin(useDelta, havok);
  scene.enablePhysics(vec(0, gravity, 0), plugin);
  const clock = manualClock();
  const loop = createLoop({ clock, hz });
  const world = onLoop ? loop : loop.timeline('world');
  const physics = createPhysics(world, scene, { substeps });
  if (render) renderScene(loop, scene);
  loop.start();

  const box = (
    at: Triple,
    motion: 'DYNAMIC' | 'ANIMATED' | 'STATIC' = 'DYNAMIC',
    size: Triple = [1, 1, 1],
  ) => {
    const node = new babylon.TransformNode('box', scene);
    node.position.set(...at);
    const body = new babylon.PhysicsBody(node, babylon.PhysicsMotionType[motion], false, scene);
    const upright = babylon.Quaternion.Identity();
    body.shape = new babylon.PhysicsShapeBox(vec(), upright, vec(...size), scene);
    body.setMassProperties({ mass: 1 });
    return body;
  };
  /** Its top is at y = 0. */
  const ground = () => box([0, -0.5, 0], 'STATIC', [100, 1, 100]);
  /** Collects where the body's node is as each frame is rendered. */
  const drawn = (body: PhysicsBody) => {
    const xs: number[] = [];
    scene.onBeforeRenderObservable.add(() => xs.push(body.transformNode.absolutePosition.x));
    return xs;
  };
  return { scene, plugin, clock, loop, world, physics, vec, box, ground, drawn };
}

export const at = (body: PhysicsBody) => body.transformNode.position;
export const poseOf = (body: PhysicsBody) => [
  ...at(body).asArray(),
  ...body.transformNode.rotationQuaternion!.asArray(),
];
