import { addScaled, dot, lerpVec3, type Quat, slerp, type Vec3 } from '../../math/geometry';
import {
  ACTION,
  DYNAMIC,
  type HavokBody,
  instancesOf,
  type Quaternion,
  readBodyTransform,
  TELEPORT,
  type Transform,
  type Vector,
  type World,
} from '../havok';

/** Two poses whose numbers are this close are the same, but for Havok's rounding. */
const POSE_TOLERANCE = 1e-4;

type SetTarget = (body: HavokBody, position: Vector, rotation: Quaternion, index: number) => void;

/** The target of a body that hangs, and for how many seconds rules have gone on moving that target. */
interface Wait {
  readonly target: Transform;
  readonly seconds: number;
  readonly isOver: boolean;
}

/**
 * The poses that bodies must reach by the end of the tick. Havok reaches a target in one step and
 * then keeps that speed, so with substeps it would overshoot. Each substep therefore gets a target
 * that is part of the way there.
 */
export class KinematicTargets {
  readonly #world: World;
  readonly #setTarget: SetTarget;
  /** For each body, the targets by the index of the thin instance. */
  readonly #targets = new Map<HavokBody, Map<number, Transform>>();
  /** Likewise, the targets that wait for a body that hangs, or that it reaches in the latest step. */
  #waits = new Map<HavokBody, Map<number, Wait>>();

  /** @param setTarget - The plugin's own `setTargetTransform`. */
  constructor(world: World, setTarget: SetTarget) {
    this.#world = world;
    this.#setTarget = setTarget;
  }

  /** As in Babylon, a target without an index is for every thin instance. */
  set(body: HavokBody, position: Vec3, rotation: Quat, index?: number): void {
    const target = {
      position: { x: position.x, y: position.y, z: position.z },
      rotation: { x: rotation.x, y: rotation.y, z: rotation.z, w: rotation.w },
    };
    const targets = this.#targets.get(body) ?? new Map<number, Transform>();
    this.#targets.set(body, targets);
    if (body.numInstances && index !== undefined) targets.set(index, target);
    else for (const each of instancesOf(body).keys()) targets.set(each, target);
  }

  forget(body: HavokBody): void {
    this.#targets.delete(body);
    this.#waits.delete(body);
  }

  /** Whether rules move a body in the coming step by a target or by its node, and not by a velocity. */
  isPosed(body: HavokBody, index: number): boolean {
    const prestep = body.getPrestepType();
    const hasTarget = prestep === ACTION || this.#targets.get(body)?.has(index);
    if ((!hasTarget && prestep !== TELEPORT) || body.getMotionType(index) === DYNAMIC) return false;
    return (
      hasTarget ||
      (!body.getLinearVelocity(index).length() && !body.getAngularVelocity(index).length())
    );
  }

  /** For how long rules had moved the target of a hanging body that has caught up in the latest step. */
  overdueSecondsOf(body: HavokBody, index: number): number {
    const wait = this.#waits.get(body)?.get(index);
    return wait?.isOver ? wait.seconds : 0;
  }

  /** Notes which targets have to wait in a step of `seconds`. */
  beginStep(seconds: number, hangs: (body: HavokBody, index: number) => boolean): void {
    const waits = new Map<HavokBody, Map<number, Wait>>();
    for (const [body, targets] of this.#targets) {
      for (const [index, target] of targets) {
        const latest = this.#waits.get(body)?.get(index);
        const before = latest?.isOver ? undefined : latest;
        const isOver = !hangs(body, index);
        const instance = instancesOf(body)[index];
        if (!instance || (isOver && !before)) continue;
        const hasMoved =
          !isOver && differs(target, before?.target ?? readBodyTransform(this.#world, instance));
        const wait = { target, seconds: (before?.seconds ?? 0) + (hasMoved ? seconds : 0), isOver };
        waits.set(body, (waits.get(body) ?? new Map<number, Wait>()).set(index, wait));
      }
    }
    this.#waits = waits;
  }

  /** Takes the node's pose as the target of each body whose prestep type is ACTION. */
  readNodes(): void {
    for (const body of this.#world.bodies) {
      if (body.getPrestepType() !== ACTION) continue;
      const node = body.transformNode;
      node.computeWorldMatrix(true);
      this.set(body, node.absolutePosition, node.absoluteRotationQuaternion);
    }
  }

  /**
   * Aims for the next of the tick's `remaining` substeps.
   *
   * @param shareOf - How much of a step's move a body keeps. At 0 the body is frozen, and keeps its
   * target.
   */
  approach(remaining: number, shareOf: (body: HavokBody, index: number) => number): void {
    for (const [body, targets] of this.#targets) {
      const instances = instancesOf(body);
      const position = body.transformNode.position.clone();
      const rotation = body.transformNode.absoluteRotationQuaternion.clone();
      for (const [index, target] of targets) {
        const instance = instances[index];
        const share = instance ? shareOf(body, index) : 1;
        if (share === 0) continue;
        if (remaining === 1) targets.delete(index);
        if (!instance) continue;
        const fraction = 1 / (remaining * share);
        const now = readBodyTransform(this.#world, instance);
        const p = lerpVec3(now.position, target.position, fraction);
        const q = slerp(now.rotation, target.rotation, fraction);
        this.#setTarget(body, position.set(p.x, p.y, p.z), rotation.set(q.x, q.y, q.z, q.w), index);
      }
      if (targets.size === 0) this.#targets.delete(body);
    }
  }

  /** Hands the targets that are left to Babylon. */
  release(): void {
    this.approach(1, () => 1);
  }
}

function differs(a: Transform, b: Transform): boolean {
  // A quaternion and its negative are the same rotation.
  const sign = dot(a.rotation, b.rotation) + a.rotation.w * b.rotation.w < 0 ? -1 : 1;
  const gaps = [addScaled(a.position, b.position, -1), addScaled(a.rotation, b.rotation, -sign)];
  return gaps.some((gap) => dot(gap, gap) > POSE_TOLERANCE * POSE_TOLERANCE);
}
