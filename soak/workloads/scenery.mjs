// Babylon's side of a level: nothing here is ours.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import '@babylonjs/core/Animations/animatable.js';
import { Animation } from '@babylonjs/core/Animations/animation.js';
import { AnimationGroup } from '@babylonjs/core/Animations/animationGroup.js';
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import '@babylonjs/core/Materials/standardMaterial.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Observable } from '@babylonjs/core/Misc/observable.js';
import '@babylonjs/core/Physics/joinedPhysicsEngineComponent.js';
import { PhysicsShapeType } from '@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js';
import { PhysicsAggregate } from '@babylonjs/core/Physics/v2/physicsAggregate.js';
import { HavokPlugin } from '@babylonjs/core/Physics/v2/Plugins/havokPlugin.js';
import { Scene } from '@babylonjs/core/scene.js';
import HavokPhysics from '@babylonjs/havok';

export function createEngine() {
  Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;
  const engine = new NullEngine();
  engine.getCaps().instancedArrays = true;
  return engine;
}

export function loadHavok() {
  const file = createRequire(import.meta.url).resolve('@babylonjs/havok/lib/esm/HavokPhysics.wasm');
  return HavokPhysics({ wasmBinary: readFileSync(file) });
}

export function createScene(engine) {
  const scene = new Scene(engine);
  scene.activeCamera = new FreeCamera('camera', new Vector3(0, 5, -40), scene);
  return scene;
}

/** A crate just above the ground, and a door that slides. */
export function createScenery(engine, havok) {
  const scene = createScene(engine);
  scene.enablePhysics(new Vector3(0, -9.81, 0), new HavokPlugin(true, havok));
  const box = (name, y = 0) => {
    const mesh = CreateBox(name, {}, scene);
    mesh.position.y = y;
    return mesh;
  };
  const bodyOf = (mesh, mass) =>
    new PhysicsAggregate(mesh, PhysicsShapeType.BOX, { mass }, scene).body;

  bodyOf(box('ground'), 0);
  const crate = bodyOf(box('crate', 1.05), 1);
  crate.setCollisionCallbackEnabled(true);

  const door = box('door');
  const slide = new Animation('slide', 'position.x', 60, Animation.ANIMATIONTYPE_FLOAT);
  slide.setKeys([0, 60].map((frame) => ({ frame, value: frame })));
  const opening = new AnimationGroup('opening', scene);
  opening.addTargetedAnimation(slide, door);
  return { scene, box, crate, door, opening };
}

/** How many observers each of an object's Babylon observables has. */
export function observersOf(owner) {
  const observables = Object.entries(owner).filter(([, value]) => value instanceof Observable);
  return Object.fromEntries(observables.map(([name, { observers }]) => [name, observers.length]));
}
