import { Color3, type Mesh, MeshBuilder, type TransformNode } from 'babylonjs';
import type { Vec3 } from 'tickstream/math';
import { glow, unlit } from './paints';

const CAPACITY = 400;

/** Small things that are painted anew in each frame: put each one, then `flush`. */
export interface Brush {
  /** A box that is `size.x` long towards `angle`. */
  box(at: Vec3, size: Vec3, color: string, angle?: number): void;
  /** A level patch of light. */
  light(at: Vec3, size: Vec3, color: string, strength: number, angle?: number): void;
  flush(): void;
}

export function buildBrush(root: TransformNode): Brush {
  const scene = root.getScene();
  const boxes = MeshBuilder.CreateBox('sparks', {}, scene);
  const lights = MeshBuilder.CreateGround('lights', {}, scene);
  boxes.material = unlit(scene);
  lights.material = glow(scene);
  boxes.parent = lights.parent = root;

  const [solid, soft] = [copiesOf(boxes), copiesOf(lights)];
  return {
    box: (at, size, color, angle) => solid.put(at, size, color, 1, angle),
    light: soft.put,
    flush: () => [solid, soft].forEach(({ flush }) => flush()),
  };
}

/** Thin instances, so that all of them take one draw call. */
function copiesOf(mesh: Mesh) {
  const [matrices, colors] = [new Float32Array(16 * CAPACITY), new Float32Array(4 * CAPACITY)];
  mesh.thinInstanceSetBuffer('matrix', matrices, 16, false);
  mesh.thinInstanceSetBuffer('color', colors, 4, false);
  mesh.alwaysSelectAsActiveMesh = true;
  mesh.isVisible = false;
  let count = 0;

  const put = (at: Vec3, size: Vec3, color: string, strength: number, angle = 0): void => {
    if (count === CAPACITY) return;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const rows = [
      [size.x * cos, 0, size.x * sin, 0],
      [0, size.y, 0, 0],
      [-size.z * sin, 0, size.z * cos, 0],
      [at.x, at.y, at.z, 1],
    ];
    rows.forEach((row, i) => matrices.set(row, 16 * count + 4 * i));
    const { r, g, b } = Color3.FromHexString(color).scale(strength);
    colors.set([r, g, b, 1], 4 * count++);
  };
  const flush = (): void => {
    mesh.thinInstanceCount = count;
    mesh.isVisible = count > 0;
    mesh.thinInstanceBufferUpdated('matrix');
    mesh.thinInstanceBufferUpdated('color');
    count = 0;
  };
  return { put, flush };
}
