import type { Vec3 } from '../../math/geometry';
import type { BodyInstance, HavokBody, ThinMesh, World } from './havok';
import type { Transform } from './hierarchy';

/** Havok's pose of a body or thin instance, in world space. */
export function readBodyTransform(
  { plugin }: World,
  { hpBodyId, worldRegion: { floatingOrigin: origin } }: BodyInstance,
): Transform {
  const [, [p, [x, y, z, w]]] = plugin._hknp.HP_Body_GetQTransform(hpBodyId);
  return {
    position: { x: p[0] + origin.x, y: p[1] + origin.y, z: p[2] + origin.z },
    rotation: { x, y, z, w },
  };
}

/** Where a body's node, or a thin instance's matrix, is in world space. Havok is not asked. */
export function nodePositionOf(
  { transformNode: node, numInstances }: HavokBody,
  index: number,
): Vec3 {
  const matrices = numInstances && (node as object as ThinMesh)._thinInstanceDataStorage.matrixData;
  if (matrices) {
    const at = index * 16 + 12;
    return { x: matrices[at]!, y: matrices[at + 1]!, z: matrices[at + 2]! };
  }
  if (!node.parent) return node.position;
  node.computeWorldMatrix(true);
  return node.absolutePosition;
}
