import {
  MeshBuilder,
  PhysicsAggregate,
  PhysicsShapeType,
  TransformNode,
  Vector3,
  type PhysicsBody,
  type Scene,
} from 'babylonjs';
import { glow, matte, paint, spot } from './materials';

/** The platform behind the ring, on which the crates tumble. */
export const BAY = { width: 17, depth: 3.4, z: 9.4 };
const CRATES = 10;
const FENCE = 9;

/** Builds the bay, with an unseen fence around it, and gives its crates. */
export function buildBay(scene: Scene): PhysicsBody[] {
  const { width, depth, z } = BAY;
  const solid = (center: Vector3, extents: Vector3): void => {
    const options = { mass: 0, center, extents, friction: 0.7 };
    new PhysicsAggregate(new TransformNode('solid', scene), PhysicsShapeType.BOX, options, scene);
  };
  solid(new Vector3(0, -0.5, z), new Vector3(width, 1, depth));
  for (const side of [-1, 1]) {
    solid(new Vector3(0, FENCE / 2, z + (side * (depth + 1)) / 2), new Vector3(width, FENCE, 1));
    solid(new Vector3((side * (width + 1)) / 2, FENCE / 2, z), new Vector3(1, FENCE, depth));
  }

  const deck = MeshBuilder.CreateBox('deck', { width, height: 0.7, depth }, scene);
  deck.position.set(0, -0.35, z);
  deck.material = matte(scene, '#222d55');
  const rim = MeshBuilder.CreateBox(
    'rim',
    { width: width + 0.2, height: 0.08, depth: depth + 0.2 },
    scene,
  );
  rim.position.set(0, -0.06, z);
  rim.material = glow(scene, '#4d7fd6');

  return addCrates(scene);
}

function addCrates(scene: Scene): PhysicsBody[] {
  const material = matte(scene, '#ffffff');
  material.diffuseTexture = paint(scene, 64, (pen) => {
    pen.fillStyle = '#3566c4';
    pen.fillRect(-1, -1, 2, 2);
    pen.strokeStyle = '#a9ccff';
    pen.lineWidth = 0.4;
    pen.strokeRect(-1, -1, 2, 2);
    pen.lineWidth = 0.16;
    pen.stroke(new Path2D('M-1,-1 1,1 M1,-1 -1,1'));
  });

  return Array.from({ length: CRATES }, (_, index) => {
    const size = 0.75 + 0.2 * (index % 3);
    const crate = MeshBuilder.CreateBox(`crate ${index}`, { size }, scene);
    crate.material = material;
    crate.position.set((index % 2 ? 1 : -1) * (7 - 0.65 * index), 1 + (index % 4), BAY.z);

    const shadow = spot(scene, 0.6 * size, '#070a18', 0.45);
    scene.onBeforeRenderObservable.add(() =>
      shadow.position.set(crate.position.x, 0.02, crate.position.z),
    );
    const options = { mass: 1, friction: 0.7, restitution: 0.35 };
    return new PhysicsAggregate(crate, PhysicsShapeType.BOX, options, scene).body;
  });
}
