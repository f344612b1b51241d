import { MeshBuilder, Space, type TransformNode, Vector3 } from 'babylonjs';
import type { Vec3 } from 'tickstream/math';
import { RADIUS } from '../../arena/rules/map';
import { drawTexture, lit } from '../../arena/view/paints';

/** Makes the ball. The result puts it at a spot, turned as if it had rolled there, or hides it. */
export function buildBall(root: TransformNode): (spot: Vec3 | undefined) => void {
  const scene = root.getScene();
  const ball = MeshBuilder.CreateSphere('ball', { diameter: 2 * RADIUS, segments: 12 }, scene);
  const material = lit(scene);
  material.emissiveColor.set(0.3, 0.3, 0.3);
  material.diffuseTexture = drawTexture(scene, 64, (pen) => {
    for (let stripe = 0; stripe < 6; stripe++) {
      pen.fillStyle = stripe % 2 ? '#ffffff' : '#8a5cff';
      pen.fillRect(stripe / 3 - 1, -1, 1 / 3, 2);
    }
  });
  ball.material = material;
  ball.parent = root;
  ball.isVisible = false;

  return (spot) => {
    ball.isVisible = spot !== undefined;
    if (!spot) return;
    const axis = new Vector3(spot.z - ball.position.z, 0, ball.position.x - spot.x);
    const angle = axis.length() / RADIUS;
    if (angle > 0) ball.rotate(axis, angle, Space.WORLD);
    ball.position.set(spot.x, spot.y, spot.z);
  };
}
