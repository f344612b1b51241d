import { lerpVec3, type Quat, slerp, type Vec3 } from '../math';
import {
  type BodyNode,
  DYNAMIC,
  type HavokBody,
  refresh,
  TELEPORT,
  type World,
} from './physics-havok';

/** A node's pose in the space of its parent. */
interface Placement {
  readonly position: Vec3;
  readonly rotation: Quat;
  readonly parent: unknown;
  /** The rotation to draw, for a body that has yet to take its stride. */
  readonly ahead?: Quat;
}

interface Track {
  from: Placement;
  to: Placement;
  /** What the node holds in place of `to`, while it is being drawn. */
  drawn?: Placement;
}

const NO_ROTATION: Quat = { x: 0, y: 0, z: 0, w: 1 };

/**
 * The last two poses of each body that can move. Nodes hold the true pose, and a blended one only
 * from `show` to `hide`, so that nothing in a tick can see how the last frame fell.
 */
export class Poses {
  readonly #world: World;
  readonly #tracks = new Map<HavokBody, Track>();
  /** Those that the latest tick moved. The others cost nothing in a frame. */
  readonly #moving = new Map<HavokBody, Track>();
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
    for (const track of this.#moving.values()) track.from = track.to;
    this.#moving.clear();
  }

  /** Takes note of bodies that are new, or that the step is about to put somewhere else. */
  beforeStep(): void {
    for (const body of this.#world.bodies) {
      if (body.disableSync || body.numInstances) {
        this.#tracks.delete(body);
      } else if (!this.#tracks.has(body)) {
        if (body.disablePreStep) this.#world.plugin.syncTransform(body, body.transformNode);
        this.jump(body);
      } else if (body.getPrestepType() === TELEPORT && body.getMotionType() === DYNAMIC) {
        this.jump(body);
      }
    }
  }

  /** @param behind - The seconds that a body's true pose is behind its time. */
  afterStep(behind: (body: HavokBody) => number): void {
    for (const [body, track] of this.#tracks) {
      track.to = read(body.transformNode);
      const moved = !same(track.from, track.to);
      if (moved) refresh(body.transformNode);
      const ahead = turnAhead(body, behind(body));
      if (ahead) track.to = { ...track.to, ahead };
      if (!moved && !ahead && !track.from.ahead) continue;
      if (track.from.parent === track.to.parent) this.#moving.set(body, track);
      else track.from = track.to;
    }
  }

  /** The body is where its node is, and has not come from anywhere. */
  jump(body: HavokBody): void {
    const placement = read(body.transformNode);
    this.#tracks.set(body, { from: placement, to: placement });
    this.#moving.delete(body);
  }

  forget(body: HavokBody): void {
    this.#reveal(body);
    this.#tracks.delete(body);
    this.#moving.delete(body);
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
    for (const [{ transformNode: node }, track] of this.#moving) {
      const { from, to } = track;
      if (alpha === 1 && !to.ahead) continue;
      // Somebody else has placed the node since the step, and it is drawn where they put it.
      if (!same(read(node), to)) continue;
      const position = lerpVec3(from.position, to.position, alpha);
      const rotation = slerp(from.ahead ?? from.rotation, to.ahead ?? to.rotation, alpha);
      write(node, (track.drawn = { position, rotation, parent: to.parent }));
    }
  }

  hide(): void {
    if (!this.#showing) return;
    this.#showing = false;
    for (const body of this.#moving.keys()) this.#reveal(body);
  }

  /** Gives one node its true pose back, but for the parts that were written over meanwhile. */
  #reveal(body: HavokBody): void {
    const track = this.#moving.get(body);
    if (!track?.drawn) return;
    const { drawn, to } = track;
    track.drawn = undefined;
    const now = read(body.transformNode);
    const axis = (name: keyof Vec3): number =>
      (now.position[name] === drawn.position[name] ? to : now).position[name];
    write(body.transformNode, {
      position: { x: axis('x'), y: axis('y'), z: axis('z') },
      rotation: (sameRotation(now.rotation, drawn.rotation) ? to : now).rotation,
      parent: now.parent,
    });
  }
}

/** The node's rotation once the body has spun for that much longer; none if it is the same. */
function turnAhead(body: HavokBody, seconds: number): Quat | undefined {
  if (!seconds) return undefined;
  const { rotationQuaternion, absoluteRotationQuaternion } = body.transformNode;
  const spin = body.getAngularVelocity();
  const speed = spin.length();
  if (!speed || !rotationQuaternion) return undefined;
  const half = (speed * seconds) / 2;
  const { x, y, z } = spin
    .applyRotationQuaternion(absoluteRotationQuaternion.conjugate())
    .scale(Math.sin(half) / speed);
  return rotationQuaternion.multiply(rotationQuaternion.clone().set(x, y, z, Math.cos(half)));
}

function read({ position, rotationQuaternion, parent }: BodyNode): Placement {
  const { x, y, z, w } = rotationQuaternion ?? NO_ROTATION;
  return {
    position: { x: position.x, y: position.y, z: position.z },
    rotation: { x, y, z, w },
    parent,
  };
}

function write(node: BodyNode, { position, rotation }: Placement): void {
  node.position.set(position.x, position.y, position.z);
  node.rotationQuaternion?.set(rotation.x, rotation.y, rotation.z, rotation.w);
  refresh(node);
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
