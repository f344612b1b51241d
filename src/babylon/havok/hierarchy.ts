// Havok keeps every body in world space, while a node's position and rotation are in its parent's.
import type { Quat, Vec3 } from '../../math/geometry';
import {
  type BodyNode,
  type HavokBody,
  refreshWorldMatrices,
  type SceneNode,
  type World,
} from './havok';

export interface Transform {
  readonly position: Vec3;
  readonly rotation: Quat;
}

/**
 * The bodies whose nodes are descendants of another body's node, parents first. Babylon writes
 * nodes in the order in which their bodies were made, so it may place a child relative to its
 * parent's old pose.
 */
export function nestedBodies({ bodies }: World): HavokBody[] {
  const nested = bodies.filter(
    (body) => !body.disableSync && !body.numInstances && hasAncestorBody(body.transformNode),
  );
  return nested.sort(parentsFirst);
}

/** Writes the nodes of these bodies again, each relative to its parent's current pose. */
export function syncNested({ plugin }: World, nested: readonly HavokBody[]): void {
  for (const body of nested) {
    // One of Babylon's own collision observers may have disposed the body in mid-step.
    if (body.isDisposed) continue;
    body.transformNode.parent?.computeWorldMatrix(true);
    plugin.syncTransform(body, body.transformNode);
  }
}

/** Babylon ignores a parent whose world matrix was the identity when it was last computed. */
export function refreshParents({ bodies }: World): void {
  const parents = new Set<SceneNode>();
  for (const { transformNode, disableSync } of bodies) {
    if (transformNode.parent && !disableSync) parents.add(transformNode.parent);
  }
  for (const parent of parents) parent.computeWorldMatrix(true);
}

export function hasAncestorBody(node: SceneNode): boolean {
  for (let ancestor = node.parent; ancestor; ancestor = ancestor.parent)
    if (ancestor.physicsBody) return true;
  return false;
}

export function parentsFirst(
  a: Pick<HavokBody, 'transformNode'>,
  b: Pick<HavokBody, 'transformNode'>,
): number {
  return depthOf(a.transformNode) - depthOf(b.transformNode);
}

export function readWorldTransform(node: BodyNode): Transform {
  node.computeWorldMatrix(true);
  const { absolutePosition: p, absoluteRotationQuaternion: q } = node;
  return { position: { x: p.x, y: p.y, z: p.z }, rotation: { x: q.x, y: q.y, z: q.z, w: q.w } };
}

/** Gives the node a pose in world space, whatever its parent. */
export function writeWorldTransform(node: BodyNode, { position: p, rotation: q }: Transform): void {
  const { parent, position, rotationQuaternion } = node;
  if (!rotationQuaternion) return;
  const { constructor: Matrix } = node.computeWorldMatrix(true);
  const { absoluteScaling } = node;
  position.set(p.x, p.y, p.z);
  rotationQuaternion.set(q.x, q.y, q.z, q.w);
  if (parent) {
    Matrix.Compose(absoluteScaling, rotationQuaternion, position)
      .multiply(Matrix.Invert(parent.getWorldMatrix()))
      .decompose(undefined, rotationQuaternion, position);
  }
  refreshWorldMatrices(node);
}

function depthOf(node: SceneNode): number {
  return node.parent ? 1 + depthOf(node.parent) : 0;
}
