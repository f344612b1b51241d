import { Observable, type Observer, tap } from 'rxjs';
import { fail } from '../../internal/validate';
import type { Pose, Vec3 } from '../../math/geometry';
import { type DisposableLike, disposed, isDisposable } from '../observables';

/**
 * Returns an observer that writes each pose to the node, in the space of the node's parent.
 * Rotation and scale are skipped if the pose or the node has none. Disposing the node unsubscribes
 * the pipeline.
 *
 *     states$.pipe(interpolate(loop, lerpPose)).subscribe(applyPose(ship));
 *
 * The observer ends with its pipeline, so call `applyPose` anew for each `subscribe`.
 */
export function applyPose(node: NodeLike): Observer<Pose> {
  requireNode('applyPose', node);

  // A plain observer cannot end its own subscription, but a `Subscriber` can: `subscribe` adopts
  // one as the subscription itself. The only public way to get a `Subscriber` is to be subscribed
  // to.
  let observer!: Observer<Pose>;
  new Observable<Pose>((subscriber) => {
    observer = subscriber;
    return disposed(node).subscribe(() => subscriber.complete());
  })
    .pipe(
      tap((pose) => {
        requirePose('applyPose', pose);
        writePose(node, pose);
      }),
    )
    .subscribe();
  return observer;
}

interface VectorLike {
  set(x: number, y: number, z: number): unknown;
}

interface QuaternionLike {
  set(x: number, y: number, z: number, w: number): unknown;
  clone(): QuaternionLike;
}

/** The part of a mesh, transform node, camera or light that a pose is written to. */
export interface NodeLike extends DisposableLike {
  readonly position: VectorLike;
  readonly scaling?: VectorLike;
  rotationQuaternion?: QuaternionLike | null;
  /** Present on meshes and transform nodes. */
  readonly absoluteRotationQuaternion?: QuaternionLike;
  /** Present on cameras. */
  readonly absoluteRotation?: QuaternionLike;
  updateUpVectorFromRotation?: boolean;
  /** Present on orbiting cameras. */
  rebuildAnglesAndRadius?(): void;
}

/**
 * Writes one pose to the node, as `applyPose` does for a stream of poses. `setPose` can be passed
 * as the `update` of `bindEntities`.
 *
 *     setPose(crate, { position: { x: 0, y: 1, z: 0 } });
 */
export function setPose(node: NodeLike, pose: Pose): void {
  requireNode('setPose', node);
  requirePose('setPose', pose);
  writePose(node, pose);
}

function requireNode(call: string, node: NodeLike): void {
  if (typeof node?.position?.set !== 'function' || !isDisposable(node)) {
    fail(call, 'node', 'a Babylon node with a position', node);
  }
}

export function requirePose(call: string, pose: Pose): void {
  if (!pose?.position) fail(call, 'pose', 'a pose with a position', pose);
  const { position, rotation, scale } = pose;
  requireFiniteParts(call, 'position', position);
  if (scale) requireFiniteParts(call, 'scale', scale);
  if (rotation) {
    requireFiniteParts(call, 'rotation', rotation);
    requireFinitePart(call, 'rotation', 'w', rotation.w);
  }
}

/** Writes a pose that `requirePose` has checked. */
export function writePose(node: NodeLike, { position, rotation, scale }: Pose): void {
  node.position.set(position.x, position.y, position.z);
  node.rebuildAnglesAndRadius?.();
  if (scale) node.scaling?.set(scale.x, scale.y, scale.z);
  if (rotation) {
    quaternionOf(node)?.set(rotation.x, rotation.y, rotation.z, rotation.w);
    // Without this a camera keeps an old up vector, and rolls as it turns.
    if (node.updateUpVectorFromRotation === false) node.updateUpVectorFromRotation = true;
  }
}

/**
 * Nodes start without a quaternion. Cloning the node's absolute rotation makes one without
 * importing Babylon.
 */
function quaternionOf(node: NodeLike): QuaternionLike | undefined {
  if (node.rotationQuaternion) return node.rotationQuaternion;
  // An orbiting camera faces its target, whatever its rotation says.
  if (node.rebuildAnglesAndRadius) return undefined;
  const quaternion = (node.absoluteRotationQuaternion ?? node.absoluteRotation)?.clone();
  if (quaternion) node.rotationQuaternion = quaternion;
  return quaternion;
}

/** Babylon accepts NaN silently, and the node just vanishes. */
function requireFiniteParts(call: string, name: string, { x, y, z }: Vec3): void {
  requireFinitePart(call, name, 'x', x);
  requireFinitePart(call, name, 'y', y);
  requireFinitePart(call, name, 'z', z);
}

function requireFinitePart(call: string, name: string, part: string, value: number): void {
  if (!Number.isFinite(value)) fail(call, `pose.${name}.${part}`, 'a finite number', value);
}
