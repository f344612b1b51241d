import type { Subscription } from 'rxjs';
import { fail } from '../../internal/validate';
import type { BodyLike, BodyNode, HavokBody } from '../havok';
import type { NodeLike } from '../nodes';
import { type CharacterControllerLike, isController, requireController } from './controller';
import { MAX_HITS } from './probe';
import { type CharacterHost, TickedCharacter } from './ticked-character';

/** The characters of one world. They move in the order in which they were added. */
export class CharacterSet {
  readonly #host: CharacterHost;
  readonly #lifetime: Subscription;
  readonly #characters = new Map<HavokBody, TickedCharacter>();
  /** Havok's buffer for the results of queries. The first character makes it. */
  #collector: unknown;

  constructor(host: CharacterHost, lifetime: Subscription) {
    this.#host = host;
    this.#lifetime = lifetime;
    const havok = host.world.plugin._hknp;
    lifetime.add(() => {
      for (const body of this.#characters.keys()) this.forget(body);
      if (this.#collector) havok.HP_QueryCollector_Release(this.#collector);
    });
  }

  add(controllerLike: CharacterControllerLike, nodeLike: NodeLike): TickedCharacter {
    const call = 'physics.addCharacter';
    const { world, poses } = this.#host;
    const controller = requireController(call, world, controllerLike);
    const node = this.#requireFreeNode(call, nodeLike);
    if (this.#lifetime.closed) throw new Error(`${call}: the physics is disposed`);
    if (this.#characters.has(controller._body)) {
      throw new Error(`${call}: the controller has been added already`);
    }
    this.#collector ??= world.plugin._hknp.HP_QueryCollector_Create(MAX_HITS)[1];
    const context = {
      ...this.#host,
      collector: this.#collector,
      isCharacter: (body: HavokBody) => this.#characters.has(body),
    };
    // In a frame, the node's parent may be blended.
    poses.withTruePoses(() => {
      this.#characters.set(controller._body, new TickedCharacter(context, controller, node));
    });
    return this.#characters.get(controller._body)!;
  }

  /** The character that has this body, if any. */
  of(body: HavokBody): TickedCharacter | undefined {
    return this.#characters.get(body);
  }

  /** The body of a character or of its controller. Any other argument is returned as it is. */
  bodyOf(call: string, subject: object): BodyLike {
    if (subject instanceof TickedCharacter) return subject.body;
    if (!isController(subject)) return subject as BodyLike;
    const body = subject._body;
    if (!this.#characters.has(body) && !body.isDisposed && !this.#lifetime.closed) {
      throw new Error(`${call}: the controller is no character; pass it to addCharacter first`);
    }
    return body;
  }

  step(): void {
    for (const character of this.#characters.values()) character.ride();
    for (const character of this.#characters.values()) character.step();
  }

  /** Leaves the riders of a teleported body where they are. */
  leaveRidersOf(body: HavokBody): void {
    for (const character of this.#characters.values()) character.skipMoveOf(body);
  }

  /** Ends the character that has this body, if any. */
  forget(body: HavokBody): void {
    this.#characters.get(body)?.lifetime.unsubscribe();
    this.#characters.delete(body);
  }

  #requireFreeNode(call: string, nodeLike: NodeLike): BodyNode {
    const node = nodeLike as BodyNode;
    if (!node?.absoluteRotationQuaternion) fail(call, 'node', 'a mesh or a TransformNode', node);
    if (typeof node.isDisposed === 'function' && node.isDisposed()) {
      throw new Error(`${call}: the node is disposed`);
    }
    if (node.getScene() !== this.#host.world.scene) {
      throw new Error(`${call}: the node belongs to another scene`);
    }
    if (node.physicsBody || [...this.#characters.values()].some((other) => other.node === node)) {
      throw new Error(`${call}: a body or another character moves the node already`);
    }
    return node;
  }
}
