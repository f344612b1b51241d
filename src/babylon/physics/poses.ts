import { catchError, EMPTY, Subscription } from 'rxjs';
import type { TimeSource } from '../../loop/core';
import { lerpVec3, type Quat, slerp, type Vec3 } from '../../math/geometry';
import {
  type BodyNode,
  DYNAMIC,
  hasAncestorBody,
  type HavokBody,
  parentsFirst,
  readWorldTransform,
  refreshWorldMatrices,
  TELEPORT,
  type Transform,
  type World,
  writeWorldTransform,
} from '../havok';
import { fromBabylon } from '../observables';
import { InstanceInterpolator } from './instance-poses';

/** A body, or what stands for one: the node of a character is blended in the same way. */
interface Drawn extends Pick<HavokBody, 'transformNode' | 'disablePreStep'> {
  /** Whether the game may turn the node after the step, and the node is still blended then. */
  readonly isTurnedByGame?: boolean;
}

/** A node's pose in the space of its parent. */
interface LocalPose extends Transform {
  readonly parent: unknown;
}

/** A node's pose at the end of a tick. */
interface Keyframe extends LocalPose {
  /** The pose in world space, if the node has a parent. */
  readonly world?: Transform;
}

interface Track {
  from: Keyframe;
  to: Keyframe;
}

/** The blended pose that a node has while it is drawn, and the pose to restore afterwards. */
interface BlendedNode {
  readonly drawn: LocalPose;
  readonly original: LocalPose;
}

const NO_ROTATION: Quat = { x: 0, y: 0, z: 0, w: 1 };

/** How far rounding may move a node in `setParent`, as a share of its distance from the origin. */
const REPARENT_TOLERANCE = 1e-5;

/**
 * Keeps the last two poses of each body that can move, and blends between them. A node holds a
 * blended pose only from `applyBlend` to `restoreTruePoses`, so that no tick depends on the timing
 * of frames.
 */
export class PoseInterpolator {
  readonly #world: World;
  readonly #instances = new InstanceInterpolator();
  readonly #tracks = new Map<Drawn, Track>();
  /** The bodies that the latest tick moved. A frame leaves the nodes of other bodies alone. */
  readonly #moving = new Map<Drawn, Track>();
  readonly #blendedNodes = new Map<Drawn, BlendedNode>();
  #isBlended = false;
  /** The blend factor of the latest frame. */
  alpha = 1;

  constructor(world: World) {
    this.#world = world;
  }

  /** Makes each body's latest pose the start of the next blend. */
  beginTick(): void {
    // A render that threw has left its poses behind.
    this.restoreTruePoses();
    for (const track of this.#tracks.values()) track.from = track.to;
    this.#moving.clear();
    this.#instances.beginTick();
  }

  /** Resets the tracks of bodies that are new, or that the step is about to teleport. */
  beforeStep(): void {
    for (const body of this.#world.bodies) {
      if (body.disableSync || body.numInstances) {
        this.#tracks.delete(body);
        if (!body.disableSync) this.#instances.beforeStep(body);
      } else if (!this.#tracks.has(body)) {
        if (body.disablePreStep) this.#world.plugin.syncTransform(body, body.transformNode);
        this.resetTrack(body);
      } else if (body.getPrestepType() === TELEPORT && body.getMotionType() === DYNAMIC) {
        this.resetTrack(body);
      }
    }
  }

  afterStep(): void {
    for (const [body, track] of this.#tracks) {
      track.to = readKeyframe(body.transformNode);
      if (samePose(track.from, track.to)) continue;
      refreshWorldMatrices(body.transformNode);
      this.#moving.set(body, track);
    }
    this.#instances.afterStep();
  }

  /** Restarts a body's track at its node's pose, so that a jump is not blended. */
  resetTrack(body: Drawn): void {
    const keyframe = readKeyframe(body.transformNode);
    this.#tracks.set(body, { from: keyframe, to: keyframe });
    this.#moving.delete(body);
  }

  /** Keeps blending a body whose node has a new local pose because its parent was teleported. */
  parentJumped(body: HavokBody): void {
    const track = this.#tracks.get(body);
    if (track) this.#moving.set(body, track);
  }

  /** Stops blending a node, and leaves it at its true pose. */
  dropTrack(body: Drawn): void {
    this.#restoreNode(body);
    this.#tracks.delete(body);
    this.#moving.delete(body);
  }

  forget(body: HavokBody): void {
    this.dropTrack(body);
    this.#instances.forget(body);
  }

  /** Runs `action` on the true poses, also in the middle of a frame. */
  withTruePoses(action: () => void): void {
    const wasBlended = this.#isBlended;
    this.restoreTruePoses();
    try {
      action();
    } finally {
      if (wasBlended) this.applyBlend();
    }
  }

  applyBlend(): void {
    const { alpha } = this;
    if (this.#isBlended) return;
    this.#isBlended = true;

    // This is decided on the true poses, before any parent is blended.
    const inWorldSpace = new Set<Drawn>();
    for (const [body, track] of this.#tracks) {
      if (body.isTurnedByGame) this.#adoptLateTurn(body, track);
      if (this.#needsWorldSpace(body, track)) inWorldSpace.add(body);
    }

    for (const [body, { from, to }] of this.#moving) {
      if (alpha === 1 || inWorldSpace.has(body) || from.parent !== to.parent) continue;
      const node = body.transformNode;
      // If other code has moved the node since the step, the node is drawn where it was put.
      if (!samePose(readLocalPose(node), to)) continue;
      const drawn = { ...blend(from, to, alpha), parent: to.parent };
      writeLocalPose(node, drawn);
      this.#blendedNodes.set(body, { drawn, original: to });
    }

    for (const body of [...inWorldSpace].sort(parentsFirst)) {
      const { from, to } = this.#tracks.get(body)!;
      const node = body.transformNode;
      const original = readLocalPose(node);
      writeWorldTransform(node, blend(from.world ?? from, to.world ?? to, alpha));
      this.#blendedNodes.set(body, { drawn: readLocalPose(node), original });
    }
    this.#instances.applyBlend(alpha);
  }

  restoreTruePoses(): void {
    if (!this.#isBlended) return;
    this.#isBlended = false;

    // `setParent` in a frame works from blended poses, so its result is not the true pose.
    const reparented: Drawn[] = [];
    for (const [body, { to }] of this.#tracks) {
      const { parent } = this.#blendedNodes.get(body)?.drawn ?? to;
      if (body.transformNode.parent !== parent && body.disablePreStep) reparented.push(body);
    }
    for (const body of this.#blendedNodes.keys()) this.#restoreNode(body);
    for (const body of reparented.sort(parentsFirst)) {
      const { to } = this.#tracks.get(body)!;
      writeWorldTransform(body.transformNode, to.world ?? to);
    }
    this.#instances.restoreTruePoses();
  }

  #adoptLateTurn(body: Drawn, track: Track): void {
    const { parent, rotation } = readLocalPose(body.transformNode);
    if (parent !== track.to.parent || sameRotation(rotation, track.to.rotation)) return;
    track.to = readKeyframe(body.transformNode);
    this.#moving.set(body, track);
  }

  /**
   * Whether a body must be blended in world space rather than in its parent's. That is so when its
   * poses have different parents, or when its parent is a body that moves or jumps without it.
   */
  #needsWorldSpace(body: Drawn, { from, to }: Track): boolean {
    const node = body.transformNode;
    const reparented = node.parent !== to.parent || from.parent !== to.parent;
    if (!reparented) {
      return (
        !!node.parent && body.disablePreStep && this.#moving.has(body) && hasAncestorBody(node)
      );
    }
    // With a prestep the node leads, and the game may have moved the node as it changed its parent.
    return body.disablePreStep || isNear(readWorldTransform(node), to.world ?? to);
  }

  /** Restores one node's true pose, except for components that were overwritten meanwhile. */
  #restoreNode(body: Drawn): void {
    const blended = this.#blendedNodes.get(body);
    if (!blended) return;
    this.#blendedNodes.delete(body);
    const { drawn, original } = blended;
    const now = readLocalPose(body.transformNode);
    if (now.parent !== drawn.parent) return;
    const axis = (name: keyof Vec3): number =>
      (now.position[name] === drawn.position[name] ? original : now).position[name];
    writeLocalPose(body.transformNode, {
      position: { x: axis('x'), y: axis('y'), z: axis('z') },
      rotation: (sameRotation(now.rotation, drawn.rotation) ? original : now).rotation,
    });
  }
}

function blend(from: Transform, to: Transform, alpha: number): Transform {
  return {
    position: lerpVec3(from.position, to.position, alpha),
    rotation: slerp(from.rotation, to.rotation, alpha),
  };
}

function readLocalPose({ position, rotationQuaternion, parent }: BodyNode): LocalPose {
  const { x, y, z, w } = rotationQuaternion ?? NO_ROTATION;
  return {
    position: { x: position.x, y: position.y, z: position.z },
    rotation: { x, y, z, w },
    parent,
  };
}

function readKeyframe(node: BodyNode): Keyframe {
  return node.parent
    ? { ...readLocalPose(node), world: readWorldTransform(node) }
    : readLocalPose(node);
}

function writeLocalPose(node: BodyNode, { position, rotation }: Transform): void {
  node.position.set(position.x, position.y, position.z);
  node.rotationQuaternion?.set(rotation.x, rotation.y, rotation.z, rotation.w);
  refreshWorldMatrices(node);
}

function isNear({ position: a }: Transform, { position: b }: Transform): boolean {
  const distance = Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
  return distance <= REPARENT_TOLERANCE * (100 + Math.hypot(b.x, b.y, b.z));
}

function samePose(a: LocalPose, b: LocalPose): boolean {
  return (
    a.parent === b.parent &&
    sameVector(a.position, b.position) &&
    sameRotation(a.rotation, b.rotation)
  );
}

function sameRotation(a: Quat, b: Quat): boolean {
  return sameVector(a, b) && a.w === b.w;
}

function sameVector(a: Vec3, b: Vec3): boolean {
  return a.x === b.x && a.y === b.y && a.z === b.z;
}

/** Applies the blended poses for the length of each frame, and of a render outside the frames. */
export function drawBlended(
  time: TimeSource,
  { scene }: World,
  poses: PoseInterpolator,
): Subscription {
  let inFrame = false;
  const drawing = new Subscription(() => poses.beginTick());
  // A clock's error reaches every slot. Only the slot that steps the world reports it.
  const subscriptions = [
    time
      .frames({ name: 'havok', phase: 'blend' })
      .pipe(catchError(() => EMPTY))
      .subscribe(({ alpha }) => {
        inFrame = true;
        poses.alpha = alpha;
        poses.applyBlend();
      }),
    time
      .frames({ name: 'havok-restore', phase: 'draw', order: Number.MAX_VALUE })
      .pipe(catchError(() => EMPTY))
      .subscribe(() => {
        inFrame = false;
        poses.restoreTruePoses();
      }),
    fromBabylon(scene.onBeforeAnimationsObservable).subscribe(() => poses.applyBlend()),
    fromBabylon(scene.onAfterRenderObservable).subscribe(() => {
      if (!inFrame) poses.restoreTruePoses();
    }),
  ];
  for (const subscription of subscriptions) drawing.add(subscription);
  return drawing;
}
