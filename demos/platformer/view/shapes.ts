// Every model is a list of coloured solids, merged into one faceted mesh.
import { Color3, CreateBoxVertexData, CreateCylinderVertexData, Matrix, Mesh } from 'babylonjs';
import { CreateIcoSphereVertexData, CreateTorusVertexData, Quaternion } from 'babylonjs';
import { type Material, Vector3, VertexData } from 'babylonjs';

export type Triple = readonly [x: number, y: number, z: number];
export type Solid = VertexData;

const ORIGIN: Triple = [0, 0, 0];

export function box(color: string, size: Triple, at = ORIGIN, turn = ORIGIN): Solid {
  return place(paint(CreateBoxVertexData({ size: 1 }), color), size, at, turn);
}

export function ball(color: string, size: Triple, at = ORIGIN, turn = ORIGIN): Solid {
  const sphere = CreateIcoSphereVertexData({ radius: 0.5, subdivisions: 2 });
  return place(paint(sphere, color), size, at, turn);
}

/** An upright cylinder or cone, from its diameters at the top and at the bottom. */
export function drum(
  color: string,
  [diameterTop, diameterBottom, height, tessellation = 10]: readonly number[],
  at = ORIGIN,
  turn = ORIGIN,
): Solid {
  const shape = CreateCylinderVertexData({ diameterTop, diameterBottom, height, tessellation });
  return place(paint(shape, color), [1, 1, 1], at, turn);
}

/** A ring that lies flat. */
export function ring(
  color: string,
  [diameter, thickness, tessellation = 10]: readonly number[],
  at = ORIGIN,
  turn = ORIGIN,
): Solid {
  const shape = CreateTorusVertexData({ diameter, thickness, tessellation });
  return place(paint(shape, color), [1, 1, 1], at, turn);
}

/** Scales, turns and moves a solid. */
export function place(solid: Solid, size: Triple, at: Triple, turn = ORIGIN): Solid {
  const rotation = Quaternion.FromEulerAngles(...turn);
  return solid.transform(Matrix.Compose(new Vector3(...size), rotation, new Vector3(...at)));
}

/** Calls `make` for `count` angles around a circle. */
export function around<T>(count: number, make: (angle: number, index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make((2 * Math.PI * index) / count, index));
}

export function model(name: string, material: Material, [first, ...rest]: readonly Solid[]): Mesh {
  const mesh = new Mesh(name, material.getScene());
  first!.merge(rest, true).applyToMesh(mesh);
  mesh.material = material;
  return mesh.convertToFlatShadedMesh();
}

function paint(solid: Solid, color: string): Solid {
  const { r, g, b } = Color3.FromHexString(color);
  const rgba = [r, g, b, 1];
  solid.colors = new Float32Array((4 * solid.positions!.length) / 3).map((_, i) => rgba[i % 4]!);
  solid.uvs = null;
  return solid;
}
