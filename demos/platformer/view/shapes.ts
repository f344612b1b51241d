// Every model is a list of coloured solids, merged into one faceted mesh. Where WebGL runs in software
// each triangle counts, so the solids have few.
import { Color3, CreateBoxVertexData, CreateCylinderVertexData, Matrix, Mesh } from 'babylonjs';
import {
  CreateGroundVertexData,
  CreateIcoSphereVertexData,
  CreateRibbonVertexData,
} from 'babylonjs';
import { type Material, Quaternion, Vector3, VertexData } from 'babylonjs';

export type Triple = readonly [x: number, y: number, z: number];
export type Solid = VertexData;

const ORIGIN: Triple = [0, 0, 0];

export function box(color: string, size: Triple, at = ORIGIN, turn = ORIGIN): Solid {
  return place(paint(CreateBoxVertexData({ size: 1 }), color), size, at, turn);
}

/** A ball with a quarter of the facets, for what is small or far away. */
export function pebble(color: string, size: Triple, at = ORIGIN): Solid {
  return place(
    paint(CreateIcoSphereVertexData({ radius: 0.55, subdivisions: 1 }), color),
    size,
    at,
  );
}

export function ball(color: string, size: Triple, at = ORIGIN, turn = ORIGIN): Solid {
  const sphere = CreateIcoSphereVertexData({ radius: 0.5, subdivisions: 2 });
  return place(paint(sphere, color), size, at, turn);
}

/** A rectangle that faces up, and is not seen from below. */
export function sheet(
  color: string,
  [width, depth]: readonly number[],
  at = ORIGIN,
  turn = ORIGIN,
): Solid {
  return place(paint(CreateGroundVertexData({ size: 1 }), color), [width!, 1, depth!], at, turn);
}

/** A pyramid that hangs from its open base, which is a square. */
export function spike(color: string, [width, height, depth]: Triple, at: Triple): Solid {
  const shape = { diameterTop: Math.SQRT2, diameterBottom: 0, height: 1, tessellation: 4 };
  const pyramid = paint(CreateCylinderVertexData({ ...shape, cap: Mesh.NO_CAP }), color);
  return place(
    place(pyramid, [1, 1, 1], [0, -0.5, 0], [0, Math.PI / 4, 0]),
    [width, height, depth],
    at,
  );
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
  // The ring's cross-section is a triangle.
  const pathArray = around(tessellation, (angle) =>
    around(3, (corner) => {
      const radius = (diameter! + thickness! * Math.cos(corner)) / 2;
      const height = (thickness! * Math.sin(corner)) / 2;
      return new Vector3(radius * Math.cos(angle), height, radius * Math.sin(angle));
    }),
  );
  const shape = CreateRibbonVertexData({ pathArray, closeArray: true, closePath: true });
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
