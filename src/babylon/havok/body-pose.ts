import type { Quat, Vec3 } from '../../math/geometry';
import { type BodyInstance, type HavokBody, instancesOf, type ThinMesh, type World } from './havok';
import type { Transform } from './hierarchy';

const MATRIX_FLOATS = 16;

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
export function nodePositionOf(body: HavokBody, index: number): Vec3 {
  const node = body.transformNode;
  const matrices = matricesOf(body);
  if (matrices) {
    const at = index * MATRIX_FLOATS + 12;
    return { x: matrices[at]!, y: matrices[at + 1]!, z: matrices[at + 2]! };
  }
  if (!node.parent) return node.position;
  node.computeWorldMatrix(true);
  return node.absolutePosition;
}

/** How a body's node, or a thin instance's matrix, is turned in world space. Havok is not asked. */
export function nodeRotationOf(body: HavokBody, index: number): Quat {
  const node = body.transformNode;
  const matrices = matricesOf(body);
  if (matrices) {
    const rotation = node.absoluteRotationQuaternion.clone();
    const matrix = node.getWorldMatrix().constructor.FromArray(matrices, index * MATRIX_FLOATS);
    matrix.decompose(undefined, rotation, node.position.clone());
    return rotation;
  }
  if (!node.parent && node.rotationQuaternion) return node.rotationQuaternion;
  node.computeWorldMatrix(true);
  return node.absoluteRotationQuaternion;
}

/** Puts a body or thin instance at a pose in world space. A thin instance's matrix is written too. */
export function writeBodyTransform(
  { plugin }: World,
  body: HavokBody,
  index: number,
  { position: p, rotation: q }: Transform,
): void {
  const { hpBodyId, worldRegion } = instancesOf(body)[index]!;
  const origin = worldRegion.floatingOrigin;
  plugin._hknp.HP_Body_SetQTransform(hpBodyId, [
    [p.x - origin.x, p.y - origin.y, p.z - origin.z],
    [q.x, q.y, q.z, q.w],
  ]);
  const matrices = matricesOf(body);
  if (!matrices) return;
  const node = body.transformNode;
  const matrix = node
    .getWorldMatrix()
    .constructor.Compose(
      node.position.clone().set(1, 1, 1),
      node.absoluteRotationQuaternion.clone().set(q.x, q.y, q.z, q.w),
      node.position.clone().set(p.x, p.y, p.z),
    );
  matrix.copyToArray(matrices, index * MATRIX_FLOATS);
}

function matricesOf({ transformNode, numInstances }: HavokBody): Float32Array | null {
  return numInstances
    ? (transformNode as object as ThinMesh)._thinInstanceDataStorage.matrixData
    : null;
}
