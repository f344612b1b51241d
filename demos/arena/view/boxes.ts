import { Color4, Mesh, MeshBuilder, type Scene } from 'babylonjs';
import type { Vec3 } from 'tickstream/math';

export type Box = [color: string, size: Vec3, centre: Vec3];

export const xyz = (x: number, y: number, z: number): Vec3 => ({ x, y, z });

/** Coloured boxes as one mesh, which takes one draw call. */
export function mergeBoxes(scene: Scene, name: string, boxes: readonly Box[]): Mesh {
  const parts = boxes.map(([color, { x: width, y: height, z: depth }, { x, y, z }]) => {
    const faceColors = Array.from({ length: 6 }, () => Color4.FromHexString(color));
    const part = MeshBuilder.CreateBox(name, { width, height, depth, faceColors }, scene);
    part.position.set(x, y, z);
    return part;
  });
  const mesh = Mesh.MergeMeshes(parts)!;
  mesh.name = name;
  return mesh;
}
