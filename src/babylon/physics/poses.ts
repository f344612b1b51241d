import { catchError, EMPTY, Subscription } from 'rxjs';
import type { TimeSource } from '../../loop/core';
import {
  type BodyNode,
  DYNAMIC,
  hasBodyAbove,
  type HavokBody,
  parentsFirst,
  readWorldTransform,
  refresh,
  TELEPORT,
  type Transform,
  type World,
  writeWorldTransform,
} from '../havok';
import { fromBabylon } from '../observables';
import { lerpVec3, type Quat, slerp, type Vec3 } from '../../math/geometry';
import { InstancePoses } from './instance-poses';

/** A node's pose in the space of its parent. */
interface Placement extends Transform {
  readonly parent: unknown;
}

/** Where a tick left a node. */
interface Keyframe extends Placement {
  /** The pose in world space, if the node has a parent. */
  readonly world?: Transform;
}

interface Track {
  from: Keyframe;
  to: Keyframe;
}

/** What a node holds while it is being drawn, and what it held before. */
interface Swap {
  readonly drawn: Placement;
  readonly held: Placement;
}

const NO_ROTATION: Quat = { x: 0, y: 0, z: 0, w: 1 };

/** How far rounding may move a node in `setParent`, as a share of its distance from the origin. */
const REPARENT_TOLERANCE = 1e-5;

/**
 * The last two poses of each body that can move. Nodes hold the true pose, and a blended one only
 * from `show` to `hide`, so that nothing in a tick can see how the last frame fell.
 */
export class Poses {
  readonly #world: World;
  readonly #instances = new InstancePoses();
  readonly #tracks = new Map<HavokBody, Track>();
  /** Those that the latest tick moved. A frame leaves the others' nodes alone. */
  readonly #moving = new Map<HavokBody, Track>();
  readonly #swaps = new Map<HavokBody, Swap>();
  #showing = false;
  /** The latest frame's. */
  alpha = 1;

  constructor(world: World) {
    this.#world = world;
  }

  /** Begins a tick, from where the last one left each body. */
  settle(): void {
    // A render that threw has left its poses behind.
    this.hide();
    for (const track of this.#tracks.values()) track.from = track.to;
    this.#moving.clear();
    this.#instances.settle();
  }

  /** Takes note of bodies that are new, or that the step is about to put somewhere else. */
  beforeStep(): void {
    for (const body of this.#world.bodies) {
      if (body.disableSync || body.numInstances) {
        this.#tracks.delete(body);
        if (!body.disableSync) this.#instances.beforeStep(body);
      } else if (!this.#tracks.has(body)) {
        if (body.disablePreStep) this.#world.plugin.syncTransform(body, body.transformNode);
        this.jump(body);
      } else if (body.getPrestepType() === TELEPORT && body.getMotionType() === DYNAMIC) {
        this.jump(body);
      }
    }
  }

  afterStep(): void {
    for (const [body, track] of this.#tracks) {
      track.to = readKeyframe(body.transformNode);
      if (same(track.from, track.to)) continue;
      refresh(body.transformNode);
      this.#moving.set(body, track);
    }
    this.#instances.afterStep();
  }

  /** The body is where its node is, and has not come from anywhere. */
  jump(body: HavokBody): void {
    const keyframe = readKeyframe(body.transformNode);
    this.#tracks.set(body, { from: keyframe, to: keyframe });
    this.#moving.delete(body);
  }

  /** The body is still on its way, but its node has a new place in a parent that has jumped. */
  parentJumped(body: HavokBody): void {
    const track = this.#tracks.get(body);
    if (track) this.#moving.set(body, track);
  }

  forget(body: HavokBody): void {
    this.#reveal(body);
    this.#tracks.delete(body);
    this.#moving.delete(body);
    this.#instances.forget(body);
  }

  /** Runs `action` on the true poses, also in the middle of a frame. */
  unblended(action: () => void): void {
    const wasShowing = this.#showing;
    this.hide();
    try {
      action();
    } finally {
      if (wasShowing) this.show();
    }
  }

  show(): void {
    const { alpha } = this;
    if (this.#showing) return;
    this.#showing = true;

    // This is decided on the true poses, before any parent is blended.
    const inWorldSpace = new Set<HavokBody>();
    for (const [body, track] of this.#tracks) {
      if (this.#needsWorldSpace(body, track)) inWorldSpace.add(body);
    }

    for (const [body, { from, to }] of this.#moving) {
      if (alpha === 1 || inWorldSpace.has(body) || from.parent !== to.parent) continue;
      const node = body.transformNode;
      // Somebody else has placed the node since the step, and it is drawn where they put it.
      if (!same(read(node), to)) continue;
      const drawn = { ...blend(from, to, alpha), parent: to.parent };
      write(node, drawn);
      this.#swaps.set(body, { drawn, held: to });
    }

    for (const body of [...inWorldSpace].sort(parentsFirst)) {
      const { from, to } = this.#tracks.get(body)!;
      const node = body.transformNode;
      const held = read(node);
      writeWorldTransform(node, blend(from.world ?? from, to.world ?? to, alpha));
      this.#swaps.set(body, { drawn: read(node), held });
    }
    this.#instances.show(alpha);
  }

  hide(): void {
    if (!this.#showing) return;
    this.#showing = false;

    // `setParent` in a frame works from blended poses, so its result is not the true pose.
    const reparented: HavokBody[] = [];
    for (const [body, { to }] of this.#tracks) {
      const { parent } = this.#swaps.get(body)?.drawn ?? to;
      if (body.transformNode.parent !== parent && body.disablePreStep) reparented.push(body);
    }
    for (const body of this.#swaps.keys()) this.#reveal(body);
    for (const body of reparented.sort(parentsFirst)) {
      const { to } = this.#tracks.get(body)!;
      writeWorldTransform(body.transformNode, to.world ?? to);
    }
    this.#instances.hide();
  }

  /**
   * Whether a body must be blended in world space rather than in its parent's. That is so when its
   * poses have different parents, or when its parent is a body that moves or jumps without it.
   */
  #needsWorldSpace(body: HavokBody, { from, to }: Track): boolean {
    const node = body.transformNode;
    const reparented = node.parent !== to.parent || from.parent !== to.parent;
    if (!reparented) {
      return !!node.parent && body.disablePreStep && this.#moving.has(body) && hasBodyAbove(node);
    }
    // With a prestep the node leads, and somebody may have given it a new place with its new parent.
    return body.disablePreStep || isNear(readWorldTransform(node), to.world ?? to);
  }

  /** Gives one node its true pose back, but for the parts that were written over meanwhile. */
  #reveal(body: HavokBody): void {
    const swap = this.#swaps.get(body);
    if (!swap) return;
    this.#swaps.delete(body);
    const { drawn, held } = swap;
    const now = read(body.transformNode);
    if (now.parent !== drawn.parent) return;
    const axis = (name: keyof Vec3): number =>
      (now.position[name] === drawn.position[name] ? held : now).position[name];
    write(body.transformNode, {
      position: { x: axis('x'), y: axis('y'), z: axis('z') },
      rotation: (sameRotation(now.rotation, drawn.rotation) ? held : now).rotation,
    });
  }
}

function blend(from: Transform, to: Transform, alpha: number): Transform {
  return {
    position: lerpVec3(from.position, to.position, alpha),
    rotation: slerp(from.rotation, to.rotation, alpha),
  };
}

function read({ position, rotationQuaternion, parent }: BodyNode): Placement {
  const { x, y, z, w } = rotationQuaternion ?? NO_ROTATION;
  return {
    position: { x: position.x, y: position.y, z: position.z },
    rotation: { x, y, z, w },
    parent,
  };
}

function readKeyframe(node: BodyNode): Keyframe {
  return node.parent ? { ...read(node), world: readWorldTransform(node) } : read(node);
}

function write(node: BodyNode, { position, rotation }: Transform): void {
  node.position.set(position.x, position.y, position.z);
  node.rotationQuaternion?.set(rotation.x, rotation.y, rotation.z, rotation.w);
  refresh(node);
}

function isNear({ position: a }: Transform, { position: b }: Transform): boolean {
  const distance = Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
  return distance <= REPARENT_TOLERANCE * (100 + Math.hypot(b.x, b.y, b.z));
}

function same(a: Placement, b: Placement): boolean {
  return (
    a.parent === b.parent &&
    sameParts(a.position, b.position) &&
    sameRotation(a.rotation, b.rotation)
  );
}

function sameRotation(a: Quat, b: Quat): boolean {
  return sameParts(a, b) && a.w === b.w;
}

function sameParts(a: Vec3, b: Vec3): boolean {
  return a.x === b.x && a.y === b.y && a.z === b.z;
}

/** Shows the blended poses for the length of each frame, and of a render outside the frames. */
export function drawBlended(time: TimeSource, { scene }: World, poses: Poses): Subscription {
  let inFrame = false;
  const drawing = new Subscription(() => poses.settle());
  // A clock's error reaches every slot. The one that steps reports it.
  const subscriptions = [
    time
      .frames({ name: 'havok', phase: 'blend' })
      .pipe(catchError(() => EMPTY))
      .subscribe(({ alpha }) => {
        inFrame = true;
        poses.alpha = alpha;
        poses.show();
      }),
    time
      .frames({ name: 'havok-restore', phase: 'draw', order: Number.MAX_VALUE })
      .pipe(catchError(() => EMPTY))
      .subscribe(() => {
        inFrame = false;
        poses.hide();
      }),
    fromBabylon(scene.onBeforeAnimationsObservable).subscribe(() => poses.show()),
    fromBabylon(scene.onAfterRenderObservable).subscribe(() => {
      if (!inFrame) poses.hide();
    }),
  ];
  for (const subscription of subscriptions) drawing.add(subscription);
  return drawing;
}
