import { type Mesh, MeshBuilder, type Scene } from 'babylonjs';
import { BAY } from '../crates';
import { glow, matte, paint, spot } from './materials';

/** Draws the bay, and paints the game's crates. */
export function buildBay(scene: Scene, crates: readonly Mesh[]): void {
  const { width, depth, z } = BAY;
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

  paintCrates(scene, crates);
}

function paintCrates(scene: Scene, crates: readonly Mesh[]): void {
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

  for (const crate of crates) {
    crate.material = material;
    const radius = 1.2 * crate.getBoundingInfo().boundingBox.extendSize.x;
    const shadow = spot(scene, radius, '#070a18', 0.45);
    scene.onBeforeRenderObservable.add(() =>
      shadow.position.set(crate.position.x, 0.02, crate.position.z),
    );
  }
}
