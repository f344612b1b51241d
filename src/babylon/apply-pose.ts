import { Observable, tap, type Observer } from 'rxjs';
import { fail } from '../internal/check';
import type { Pose, Vec3 } from '../math';
import { disposed, isDisposable, type DisposableLike } from './disposed';

interface VectorLike {
  set(x: number, y: number, z: number): unknown;
}

interface QuaternionLike {
  set(x: number, y: number, z: number, w: number): unknown;
  clone(): QuaternionLike;
}

/** What we need of a mesh, transform node, camera or light. */
export interface NodeLike extends DisposableLike {
  readonly position: VectorLike;
  readonly scaling?: VectorLike;
  rotationQuaternion?: QuaternionLike | null;
  /** Meshes and transform nodes. */
  readonly absoluteRotationQuaternion?: QuaternionLike;
  /** Cameras. */
  readonly absoluteRotation?: QuaternionLike;
  updateUpVectorFromRotation?: boolean;
  /** Orbiting cameras. */
  rebuildAnglesAndRadius?(): void;
}

/**
 * An observer that writes each pose to the node, in its parent's space. Parts that the pose or the
 * node lacks are left alone. Disposing the node unsubscribes the pipeline.
 *
 *     states$.pipe(interpolate(loop, lerpPose)).subscribe(applyPose(ship));
 *
 * The observer ends with its pipeline, so call `applyPose` anew for each `subscribe`.
 */
export function applyPose(node: NodeLike): Observer<Pose> {
  if (typeof node?.position?.set !== 'function' || !isDisposable(node)) {
    fail('applyPose', 'node', 'a Babylon node with a position', node);
  }

  // A plain observer cannot end its own subscription, but a `Subscriber` can: `subscribe` adopts
  // one as the subscription itself. The public way to get one is to be subscribed to.
  let observer!: Observer<Pose>;
  new Observable<Pose>((subscriber) => {
    observer = subscriber;
    return disposed(node).subscribe(() => subscriber.complete());
  })
    .pipe(tap((pose) => writePose(node, pose)))
    .subscribe();
  return observer;
}

function writePose(node: NodeLike, pose: Pose): void {
  if (!pose?.position) fail('applyPose', 'pose', 'a pose with a position', pose);
  const { position, rotation, scale } = pose;
  requireFiniteParts('position', position);
  if (scale) requireFiniteParts('scale', scale);
  if (rotation) {
    requireFiniteParts('rotation', rotation);
    requireFinitePart('rotation', 'w', rotation.w);
  }

  node.position.set(position.x, position.y, position.z);
  node.rebuildAnglesAndRadius?.();
  if (scale) node.scaling?.set(scale.x, scale.y, scale.z);
  if (rotation) {
    quaternionOf(node)?.set(rotation.x, rotation.y, rotation.z, rotation.w);
    // Without this a camera keeps an old up vector, and rolls as it turns.
    if (node.updateUpVectorFromRotation === false) node.updateUpVectorFromRotation = true;
  }
}

/** Nodes start without a quaternion. Cloning one of theirs makes it without importing Babylon. */
function quaternionOf(node: NodeLike): QuaternionLike | undefined {
  if (node.rotationQuaternion) return node.rotationQuaternion;
  // An orbiting camera faces its target, whatever its rotation says.
  if (node.rebuildAnglesAndRadius) return undefined;
  const quaternion = (node.absoluteRotationQuaternion ?? node.absoluteRotation)?.clone();
  if (quaternion) node.rotationQuaternion = quaternion;
  return quaternion;
}

/** Babylon takes NaN without a word, and the node just vanishes. */
function requireFiniteParts(name: string, { x, y, z }: Vec3): void {
  requireFinitePart(name, 'x', x);
  requireFinitePart(name, 'y', y);
  requireFinitePart(name, 'z', z);
}

function requireFinitePart(name: string, part: string, value: number): void {
  if (!Number.isFinite(value)) fail('applyPose', `pose.${name}.${part}`, 'a finite number', value);
}
