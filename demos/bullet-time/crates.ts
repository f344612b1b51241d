import { type Mesh, MeshBuilder, PhysicsAggregate, PhysicsShapeType, type Scene } from 'babylonjs';
import { TransformNode, Vector3 } from 'babylonjs';
import { timer } from 'rxjs';
import type { TimeSource } from 'tickstream';
import { createPhysics } from 'tickstream/babylon';
import type { Random } from 'tickstream/math';

/** The platform behind the ring, on which the crates tumble. */
export const BAY = { width: 17, depth: 3.4, z: 9.4 };
const CRATES = 10;
const FENCE_HEIGHT = 9;
const FLIGHT_SECONDS = 1.9;
const TOSS_INTERVAL_MS = 450;

/** Makes the crates, and throws them across their bay, one after another. Havok steps on `time`. */
export function tossCrates(time: TimeSource, scene: Scene, random: Random): Mesh[] {
  const physics = createPhysics(time, scene);
  addBay(scene);
  const crates = Array.from({ length: CRATES }, (_, index) => addCrate(scene, index));
  const spin = (): number => 10 * random.float() - 5;

  timer(0, TOSS_INTERVAL_MS, time.scheduler).subscribe((count) => {
    const crate = crates[count % CRATES]!;
    const [body, { x, y, z }] = [crate.physicsBody!, crate.position];
    if (y < 0) {
      physics.teleport(body, { position: { x: 0, y: 12, z: BAY.z } }); // It fell off the stage.
      body.setLinearVelocity(Vector3.Zero());
      return;
    }
    const landing = (x > 0 ? -1 : 1) * (0.1 + 0.3 * random.float()) * BAY.width;
    const [east, north] = [(landing - x) / FLIGHT_SECONDS, (BAY.z - z) / FLIGHT_SECONDS];
    body.setLinearVelocity(new Vector3(east, (9.81 * FLIGHT_SECONDS) / 2, north));
    body.setAngularVelocity(new Vector3(spin(), spin(), spin()));
  });
  return crates;
}

/** The bay's floor, and an unseen fence around it. */
function addBay(scene: Scene): void {
  const { width, depth, z } = BAY;
  const height = FENCE_HEIGHT;
  const solid = (center: Vector3, extents: Vector3): void => {
    const options = { mass: 0, center, extents, friction: 0.7 };
    new PhysicsAggregate(new TransformNode('solid', scene), PhysicsShapeType.BOX, options, scene);
  };
  solid(new Vector3(0, -0.5, z), new Vector3(width, 1, depth));
  for (const side of [-1, 1]) {
    solid(new Vector3(0, height / 2, z + (side * (depth + 1)) / 2), new Vector3(width, height, 1));
    solid(new Vector3((side * (width + 1)) / 2, height / 2, z), new Vector3(1, height, depth));
  }
}

function addCrate(scene: Scene, index: number): Mesh {
  const crate = MeshBuilder.CreateBox(`crate ${index}`, { size: 0.75 + 0.2 * (index % 3) }, scene);
  crate.position.set((index % 2 ? 1 : -1) * (7 - 0.65 * index), 1 + (index % 4), BAY.z);
  const options = { mass: 1, friction: 0.7, restitution: 0.35 };
  new PhysicsAggregate(crate, PhysicsShapeType.BOX, options, scene);
  return crate;
}
