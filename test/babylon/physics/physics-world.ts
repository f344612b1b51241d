import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { PhysicsBody, PhysicsShape } from '@babylonjs/core';
import HavokPhysics from '@babylonjs/havok';
import { createLoop, createZones } from 'tickstream';
import { createPhysics, renderScene } from 'tickstream/babylon';
import { manualClock } from 'tickstream/testing';
import { type Babylon, createStage } from '../packages';

const wasm = createRequire(import.meta.url).resolve('@babylonjs/havok/lib/esm/HavokPhysics.wasm');
const wasmBinary = new Uint8Array(readFileSync(wasm)).buffer;
export const loadHavok = () => HavokPhysics({ wasmBinary });
const sharedHavok = await loadHavok();

export const STEP = 1000 / 60;
export const FRAME_RATES = [30, 60, 144];
export const SURFACES = ['box', 'mesh', 'height field', 'container'] as const;
type Surface = (typeof SURFACES)[number];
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
    regionRadius = 0,
    hasZones = false,
  } = {},
) {
  const stage = createStage(babylon);
  const { engine } = stage;
  const scene = regionRadius ? new babylon.Scene(engine, { useFloatingOrigin: true }) : stage.scene;
  scene.activeCamera ??= new babylon.FreeCamera('camera', babylon.Vector3.Zero(), scene);
  engine.getCaps().instancedArrays = true;
  const vec = (x = 0, y = 0, z = 0) => new babylon.Vector3(x, y, z);
  const plugin = new babylon.HavokPlugin(useDelta, havok, {
    floatingOriginWorldRadius: regionRadius || undefined,
  });
  scene.enablePhysics(vec(0, gravity, 0), plugin);
  const clock = manualClock();
  const loop = createLoop({ clock, hz });
  const world = onLoop ? loop : loop.timeline('world');
  const zones = createZones(world);
  const physics = createPhysics(world, scene, hasZones ? { substeps, zones } : { substeps });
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
  const ball = (at: Triple, restitution = 0) => {
    const body = box(at);
    body.shape = new babylon.PhysicsShapeSphere(vec(), 0.5, scene);
    body.shape.material = { restitution };
    return body;
  };
  /** A level surface of 20 by 20 at y = 0, which all but a box make out of many pieces. */
  const surface = (kind: Surface, isTrigger = false) => {
    const slab = (x: number, width: number) => {
      const upright = babylon.Quaternion.Identity();
      const shape = new babylon.PhysicsShapeBox(vec(x, -0.5), upright, vec(width, 1, 20), scene);
      shape.isTrigger = isTrigger;
      return shape;
    };
    let shape: PhysicsShape;
    if (kind === 'box') shape = slab(0, 20);
    else if (kind === 'container') {
      shape = new babylon.PhysicsShapeContainer(scene);
      for (let x = -9; x < 10; x += 2) shape.addChild(slab(x, 2));
    } else if (kind === 'height field') {
      shape = new babylon.PhysicsShapeHeightField(20, 20, 21, 21, new Float32Array(441), scene);
    } else {
      const size = { width: 20, height: 20, subdivisions: 20 };
      const mesh = babylon.MeshBuilder.CreateGround('ground', size, scene);
      shape = new babylon.PhysicsShapeMesh(mesh, scene);
      mesh.dispose();
    }
    shape.isTrigger = isTrigger;
    return shape;
  };
  /** One body of unit boxes, as thin instances. */
  const crates = (...places: Triple[]) => {
    const mesh = babylon.MeshBuilder.CreateBox('crates', {}, scene);
    for (const place of places) mesh.thinInstanceAdd(babylon.Matrix.Translation(...place));
    const { body } = new babylon.PhysicsAggregate(mesh, babylon.PhysicsShapeType.BOX, {
      mass: 1,
      restitution: 0,
    });
    return { mesh, body };
  };
  /** Collects where the body's node is as each frame is rendered. */
  const drawn = (body: PhysicsBody) => {
    const xs: number[] = [];
    scene.onBeforeRenderObservable.add(() => xs.push(body.transformNode.absolutePosition.x));
    return xs;
  };
  return {
    scene,
    plugin,
    clock,
    loop,
    world,
    physics,
    zones,
    vec,
    box,
    ball,
    surface,
    crates,
    ground,
    drawn,
  };
}

export const at = (body: PhysicsBody) => body.transformNode.position;
export const poseOf = (body: PhysicsBody) => [
  ...at(body).asArray(),
  ...body.transformNode.rotationQuaternion!.asArray(),
];
