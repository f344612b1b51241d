// Adds nodes and bodies that end with the level.
import { PhysicsBody, PhysicsMotionType, PhysicsPrestepType, type PhysicsShape } from 'babylonjs';
import { PhysicsShapeBox, PhysicsShapeCylinder, Quaternion, TransformNode } from 'babylonjs';
import { Vector3 } from 'babylonjs';
import { takeUntil } from 'rxjs';
import { disposed } from 'tickstream/babylon';
import type { Vec3 } from 'tickstream/math';
import type { Level } from './state';
import { vector } from './vectors';

/** Adds a node, which is disposed with the level at the latest. */
export function addNode({ time, scene, nodes }: Level, name: string, at: Vec3): TransformNode {
  const node = new TransformNode(name, scene);
  node.position = vector(at);
  node.rotationQuaternion = Quaternion.Identity();
  nodes.add(node);
  disposed(node).subscribe(() => nodes.delete(node));
  time.disposed$.pipe(takeUntil(disposed(node))).subscribe(() => node.dispose());
  return node;
}

/** Adds a body on a node of its own. Disposing the node disposes the body and its shape. */
export function addBody(
  level: Level,
  name: string,
  { at, shape, motion }: { at: Vec3; shape: PhysicsShape; motion: PhysicsMotionType },
): PhysicsBody {
  const body = new PhysicsBody(addNode(level, name, at), motion, false, level.scene);
  body.shape = shape;
  disposed(body.transformNode).subscribe(() => shape.dispose());
  return body;
}

/** Adds a body that follows its node. Rules move the node in ticks, and the physics draws it. */
export function addMover(level: Level, name: string, at: Vec3, shape: PhysicsShape): TransformNode {
  const body = addBody(level, name, { at, shape, motion: PhysicsMotionType.ANIMATED });
  body.setPrestepType(PhysicsPrestepType.ACTION);
  return body.transformNode;
}

export function boxShape({ scene }: Level, x: number, y: number, z: number): PhysicsShape {
  return new PhysicsShapeBox(Vector3.Zero(), Quaternion.Identity(), new Vector3(x, y, z), scene);
}

export function discShape({ scene }: Level, radius: number, height: number): PhysicsShape {
  const top = new Vector3(0, height / 2, 0);
  return new PhysicsShapeCylinder(top.negate(), top, radius, scene);
}
