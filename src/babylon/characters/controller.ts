// Babylon's `PhysicsCharacterController` as this folder sees it, its private body included.
import { fail } from '../../internal/validate';
import type { Vec3 } from '../../math/geometry';
import type { HavokBody, Vector, World } from '../havok';

/** The part of Babylon's `PhysicsCharacterController` that tickstream's API names. */
export interface CharacterControllerLike {
  readonly maxSlopeCosine: number;
  getPosition(): Vec3;
  getVelocity(): Vec3;
  dispose(): void;
}

/** What the controller's `onTriggerCollisionObservable` says about a push. */
export interface PushEvent {
  readonly collider: HavokBody;
  readonly colliderIndex: number;
  readonly impulse: Vector;
  readonly impulsePosition: Vector;
}

export interface Controller extends CharacterControllerLike {
  readonly _body: HavokBody;
  readonly shape: {
    readonly _pluginData: unknown;
    readonly isTrigger: boolean;
    readonly filterMembershipMask: number;
    readonly filterCollideMask: number;
  };
  readonly up: Vec3;
  /** The gap that the shape keeps to everything else. */
  readonly keepDistance: number;
  /** How much wider than `keepDistance` the gap of a contact may grow before the contact ends. */
  readonly keepContactTolerance: number;
  readonly maxStepHeight: number;
  /** How far the bottom of the shape is below its position. */
  readonly footOffset: number;
  /** The greatest force with which the character pushes, in newtons. */
  readonly characterStrength: number;
  readonly characterMass: number;
  readonly onTriggerCollisionObservable: { notifyObservers(event: PushEvent): unknown };
  /** Returns the controller's own vector, not a copy. So does `getVelocity`. */
  getPosition(): Vector;
  getVelocity(): Vector;
  setPosition(position: Vector): void;
  setVelocity(velocity: Vector): void;
  integrate(...args: unknown[]): void;
  moveWithCollisions(displacement: Vector): void;
}

export function isController(value: unknown): value is Controller {
  const candidate = value as Partial<Controller> | undefined;
  return typeof candidate?.integrate === 'function' && candidate._body !== undefined;
}

/** Checks an argument that should be a live controller of this world. */
export function requireController(
  call: string,
  world: World,
  controller: CharacterControllerLike,
): Controller {
  if (!isController(controller)) {
    fail(call, 'controller', 'a PhysicsCharacterController', controller);
  }
  if (controller._body.isDisposed) throw new Error(`${call}: the controller is disposed`);
  if (controller._body.transformNode.getScene() !== world.scene) {
    throw new Error(`${call}: the controller belongs to another scene`);
  }
  return controller;
}
