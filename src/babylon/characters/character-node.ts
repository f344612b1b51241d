import { axisAngle, multiply, type Quat, type Vec3 } from '../../math/geometry';
import {
  type BodyNode,
  readWorldTransform,
  refreshWorldMatrices,
  writeWorldTransform,
} from '../havok';
import { isSame } from './vectors';

/** Reads and writes a character's node in world space. Rules may turn the node, but its parent cannot. */
export class CharacterNode {
  readonly #node: BodyNode;
  /** The rotation that this class has last given the node, in its parent's space and the world's. */
  #written: { local: Quat; world: Quat } | undefined;

  constructor(node: BodyNode) {
    this.#node = node;
  }

  get rotation(): Quat {
    const node = this.#node;
    const local = (node.rotationQuaternion ??= node.rotation.toQuaternion());
    if (!node.parent) return copyRotation(local);
    const written = this.#written;
    const isUntouched = written && isSame(written.local, local) && written.local.w === local.w;
    return isUntouched ? written.world : copyRotation(readWorldTransform(node).rotation);
  }

  /** Puts the node at `position`, and turns it around `up` by the angle `turn`. */
  place(position: Vec3, up: Vec3, turn: number): void {
    const node = this.#node;
    const rotation = turn ? multiply(axisAngle(up, turn), this.rotation) : this.rotation;
    if (node.parent) {
      writeWorldTransform(node, { position, rotation });
    } else {
      node.position.set(position.x, position.y, position.z);
      node.rotationQuaternion!.set(rotation.x, rotation.y, rotation.z, rotation.w);
      refreshWorldMatrices(node);
    }
    this.#written = { local: copyRotation(node.rotationQuaternion!), world: rotation };
  }
}

function copyRotation({ x, y, z, w }: Quat): Quat {
  return { x, y, z, w };
}
