import { lerpVec3, type Quat, slerp, type Vec3 } from '../../math/geometry';
import {
  ACTION,
  type HavokBody,
  instancesOf,
  type Quaternion,
  readBodyTransform,
  type Transform,
  type Vector,
  type World,
} from '../havok';

type SetTarget = (body: HavokBody, position: Vector, rotation: Quaternion, index: number) => void;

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
