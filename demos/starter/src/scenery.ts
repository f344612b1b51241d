// Babylon is imported file by file, which keeps the build small. This one adds physics to scenes.
import '@babylonjs/core/Physics/joinedPhysicsEngineComponent';
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera';
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial';
import { Color3, Color4 } from '@babylonjs/core/Maths/math.color';
import { Vector3 } from '@babylonjs/core/Maths/math.vector';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder';
import { CreateIcoSphere } from '@babylonjs/core/Meshes/Builders/icoSphereBuilder';
import type { Mesh } from '@babylonjs/core/Meshes/mesh';
import { PhysicsShapeType } from '@babylonjs/core/Physics/v2/IPhysicsEnginePlugin';
import { PhysicsAggregate } from '@babylonjs/core/Physics/v2/physicsAggregate';
import type { PhysicsBody } from '@babylonjs/core/Physics/v2/physicsBody';
import { HavokPlugin } from '@babylonjs/core/Physics/v2/Plugins/havokPlugin';
import { Scene } from '@babylonjs/core/scene';
import type { HavokPhysicsWithBindings } from '@babylonjs/havok';
import type { Vec3 } from 'tickstream/math';

export interface Scenery {
  readonly scene: Scene;
  readonly ball: PhysicsBody;
  readonly pushBall: (force: Vec3) => void;
  readonly stopBall: () => void;
  readonly addCrate: (position: Vec3) => PhysicsBody;
}

/** Nothing here touches the page, so a test can build it on a `NullEngine`. */
export function createScenery(engine: AbstractEngine, havok: HavokPhysicsWithBindings): Scenery {
  const scene = new Scene(engine);
  scene.clearColor = Color4.FromHexString('#1b2440ff');
  scene.enablePhysics(new Vector3(0, -15, 0), new HavokPlugin(true, havok));

  new FreeCamera('camera', new Vector3(0, 13, -14), scene).setTarget(new Vector3(0, 0, -0.5));
  new HemisphericLight('sky', Vector3.Up(), scene).intensity = 0.6;
  const sun = new DirectionalLight('sun', new Vector3(-1, -2, 0.8), scene);
  sun.intensity = 0.7;
  sun.position.set(10, 20, -8);
  sun.shadowFrustumSize = 22;
  sun.shadowMinZ = 1;
  sun.shadowMaxZ = 50;
  const shadows = new ShadowGenerator(1024, sun);
  shadows.usePercentageCloserFiltering = true;
  shadows.darkness = 0.3;

  function paint(color: string): StandardMaterial {
    const material = new StandardMaterial(color, scene);
    material.diffuseColor = Color3.FromHexString(color);
    material.specularColor = Color3.Black();
    return material;
  }

  const table = CreateBox('table', { width: 15, height: 1, depth: 11 }, scene);
  table.position.y = -0.5;
  table.material = paint('#4f6d9a');
  table.receiveShadows = true;
  new PhysicsAggregate(table, PhysicsShapeType.BOX, { mass: 0 }, scene);

  function addBody(
    mesh: Mesh,
    shape: PhysicsShapeType,
    mass: number,
    { x, y, z }: Vec3,
  ): PhysicsBody {
    mesh.position.set(x, y, z);
    shadows.addShadowCaster(mesh);
    return new PhysicsAggregate(mesh, shape, { mass, friction: 0.3 }, scene).body;
  }

  const sphere = CreateIcoSphere('ball', { radius: 0.7, subdivisions: 2 }, scene);
  sphere.material = paint('#5fd4c4');
  const ball = addBody(sphere, PhysicsShapeType.SPHERE, 4, { x: 0, y: 2, z: 0 });
  ball.setLinearDamping(1);

  function pushBall({ x, y, z }: Vec3): void {
    ball.applyForce(new Vector3(x, y, z), ball.getObjectCenterWorld());
  }

  function stopBall(): void {
    ball.setLinearVelocity(Vector3.Zero());
    ball.setAngularVelocity(Vector3.Zero());
  }

  const floors = ['#f2c14e', '#f78154', '#e85d75', '#f4f1e8'].map(paint);

  function addCrate(position: Vec3): PhysicsBody {
    const mesh = CreateBox('crate', { size: 1 }, scene);
    mesh.material = floors[Math.floor(position.y)] ?? null;
    return addBody(mesh, PhysicsShapeType.BOX, 0.3, position);
  }

  return { scene, ball, pushBall, stopBall, addCrate };
}
