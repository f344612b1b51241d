import { lerpVec3, type Quat, slerp, type Vec3 } from '../math';
import { ACTION, type HavokBody, type Quaternion, type Vector, type World } from './physics-havok';

type Aim = (body: HavokBody, position: Vector, rotation: Quaternion) => void;

/**
 * Where bodies are to be at the end of the tick. Havok reaches a target in one step and then keeps
 * that speed, so with substeps it would overshoot: we hand it a share of the way for each.
 */
export class Targets {
  readonly #world: World;
  readonly #aim: Aim;
  readonly #targets = new Map<HavokBody, { position: Vec3; rotation: Quat }>();

  /** @param aim - The plugin's own `setTargetTransform`. */
  constructor(world: World, aim: Aim) {
    this.#world = world;
    this.#aim = aim;
  }

  set(body: HavokBody, position: Vec3, rotation: Quat): void {
    this.#targets.set(body, {
      position: { x: position.x, y: position.y, z: position.z },
      rotation: { x: rotation.x, y: rotation.y, z: rotation.z, w: rotation.w },
    });
  }

  forget(body: HavokBody): void {
    this.#targets.delete(body);
  }

  /** The target of a body whose prestep is ACTION is its node. */
  readNodes(): void {
    for (const body of this.#world.bodies) {
      if (body.getPrestepType() !== ACTION || body.numInstances) continue;
      const node = body.transformNode;
      node.computeWorldMatrix(true);
      this.set(body, node.absolutePosition, node.absoluteRotationQuaternion);
    }
  }

  /** Aims for the next of the tick's `remaining` substeps. A body that hangs keeps its target. */
  approach(remaining: number, hangs: (body: HavokBody) => boolean): void {
    for (const [body, target] of this.#targets) {
      if (hangs(body)) continue;
      const position = body.transformNode.position.clone();
      const rotation = body.transformNode.absoluteRotationQuaternion.clone();
      this.#world.plugin.syncTransform(body, { position, rotationQuaternion: rotation });
      const p = lerpVec3(position, target.position, 1 / remaining);
      const q = slerp(rotation, target.rotation, 1 / remaining);
      this.#aim(body, position.set(p.x, p.y, p.z), rotation.set(q.x, q.y, q.z, q.w));
      if (remaining === 1) this.#targets.delete(body);
    }
  }

  /** Hands the targets that are left to Babylon. */
  release(): void {
    this.approach(1, () => false);
  }
}
