import { SETTINGS, type StaticMesh } from './static-mesh';

interface MeshClass {
  MergeMeshes(meshes: StaticMesh[], disposeSource: false, allow32Bits: true): StaticMesh;
}

/** One frozen mesh that looks like `parts` do where they stand. The parts are not changed. */
export function mergeStatic(parts: StaticMesh[]): StaticMesh {
  const first = parts[0]!;
  const merged = (first.constructor as unknown as MeshClass).MergeMeshes(parts, false, true);
  for (const setting of SETTINGS) merged[setting] = first[setting];
  // The hidden parts go on colliding.
  merged.checkCollisions = false;
  correctNormals(merged, parts);
  correctTangents(merged, parts);
  merged.freezeWorldMatrix();
  merged.doNotSyncBoundingInfo = true;
  return merged;
}

/** Babylon's merge stretches normals along with the mesh, which tilts them the wrong way. */
function correctNormals(merged: StaticMesh, parts: StaticMesh[]): void {
  const normals = merged.getVerticesData('normal', true, true);
  if (!normals) return;
  let at = 0;
  for (const part of parts) {
    const own = part.getVerticesData('normal', true, true)!;
    const { m } = part.computeWorldMatrix(true).clone().invert();
    for (let i = 0; i < own.length; i += 3) {
      const along = (row: number): number =>
        own[i]! * m[row]! + own[i + 1]! * m[row + 1]! + own[i + 2]! * m[row + 2]!;
      const [x, y, z] = [along(0), along(4), along(8)];
      const length = Math.hypot(x, y, z) || 1;
      normals[at++] = x / length;
      normals[at++] = y / length;
      normals[at++] = z / length;
    }
  }
  merged.setVerticesData('normal', normals);
}

/** A tangent's fourth number is its handedness, which a mirror reverses. */
function correctTangents(merged: StaticMesh, parts: StaticMesh[]): void {
  const tangents = merged.getVerticesData('tangent', true, true);
  if (!tangents) return;
  let at = 3;
  for (const part of parts) {
    const sign = Math.sign(part.computeWorldMatrix(true).determinant());
    for (let left = part.getTotalVertices(); left > 0; left--, at += 4) tangents[at]! *= sign;
  }
  merged.setVerticesData('tangent', tangents);
}
