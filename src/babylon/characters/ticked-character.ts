import { Subscription } from 'rxjs';
import { intercept } from '../../internal/util';
import { fail, requireFinite } from '../../internal/validate';
import { addScaled, axisAngle, dot, multiply, type Quat, type Vec3 } from '../../math/geometry';
import type { PhysicsEvents } from '../collisions';
import {
  type BodyNode,
  type HavokBody,
  readWorldTransform,
  refreshWorldMatrices,
  type World,
  writeWorldTransform,
} from '../havok';
import { disposed } from '../observables';
import type { Character } from './character';
import type { Controller, PushEvent } from './controller';
import { Motor, type Move, type SecondsOf } from './motor';
import { type Hit, Probe } from './probe';
import { pushAside, weighDown } from './push';
import { across, angleAround, copy, lengthOf, scaled, subtract } from './vectors';

/** The bounds of how far a character looks at once. A longer move takes several looks. */
const MIN_REACH_METRES = 0.05;
const MAX_REACH_METRES = 0.3;
/** A surface that is this near starts a collision, also if the character has not run into it. */
const CONTACT_METRES = 5e-3;

/** A node that is drawn between its last two poses, as the node of a body is. */
export interface Drawn {
  readonly transformNode: BodyNode;
  readonly disablePreStep: boolean;
}

/** What a character needs of the physics that steps it. */
export interface CharacterHost {
  readonly world: World;
  readonly events: PhysicsEvents;
  readonly secondsOf: SecondsOf;
  readonly poses: {
    resetTrack(drawn: Drawn): void;
    dropTrack(drawn: Drawn): void;
    withTruePoses(action: () => void): void;
  };
}

/** Keeps a controller, its body and its node in step with a `Motor`, and reports what it touches. */
export class TickedCharacter implements Character<HavokBody> {
  readonly body: HavokBody;
  readonly controller: Controller;
  readonly node: BodyNode;
  /** Unsubscribing hands the controller back to its user. */
  readonly lifetime = new Subscription();

  readonly #host: CharacterHost;
  readonly #motor: Motor;
  readonly #drawn: Drawn;
  /** Where this class has last put the controller. */
  #position: Vec3;

  constructor(host: CharacterHost, controller: Controller, node: BodyNode) {
    this.body = controller._body;
    this.controller = controller;
    this.node = node;
    this.#host = host;
    this.#motor = new Motor(host.world, controller, host.secondsOf);
    this.#drawn = { transformNode: node, disablePreStep: true };
    this.#position = copy(controller.getPosition());

    this.#setVelocity(controller.getVelocity());
    this.#takeOverController();
    this.#place(this.#position, 0);
    host.poses.resetTrack(this.#drawn);
    this.lifetime.add(() => host.poses.dropTrack(this.#drawn));
    this.lifetime.add(host.events.addCharacter(this.body));
    this.lifetime.add(disposed(node).subscribe(() => this.dispose()));
  }

  get isGrounded(): boolean {
    return this.#motor.ground !== undefined;
  }

  get ground(): HavokBody | undefined {
    return this.#motor.ground?.body;
  }

  get position(): Vec3 {
    return copy(this.controller.getPosition());
  }

  get velocity(): Vec3 {
    return addScaled(this.#motor.levelVelocity, this.controller.up, this.#motor.upwardSpeed);
  }

  get facing(): number {
    return angleAround(this.#rotation(), this.controller.up);
  }

  set facing(angle: number) {
    requireFinite('character', 'facing', angle);
    if (this.lifetime.closed) return;
    const position = this.node.parent ? readWorldTransform(this.node).position : this.node.position;
    this.#writeNode(copy(position), angle - this.facing);
  }

  get gravityFactor(): number {
    return this.#motor.gravityFactor;
  }

  set gravityFactor(factor: number) {
    requireFinite('character', 'gravityFactor', factor);
    this.#motor.gravityFactor = factor;
  }

  move(velocity: Vec3): void {
    requireVelocity('character.move', velocity);
    this.#motor.wanted = copy(velocity);
  }

  jump(speed: number): void {
    requireFinite('character.jump', 'speed', speed);
    this.#motor.upwardSpeed = speed;
    this.#publishVelocity();
  }

  dispose(): void {
    if (!this.body.isDisposed) this.controller.dispose();
  }

  /** Puts the character where its node has been put. The jump is not blended. */
  followNode(): void {
    const { node } = this;
    this.#jumpTo(node.parent ? readWorldTransform(node).position : copy(node.position));
  }

  /** Keeps the character from riding along with a body that has been teleported. */
  skipMoveOf(body: HavokBody): void {
    this.#motor.skipMoveOf(body);
  }

  /** Moves the character by the current tick. Call it after the bodies have moved. */
  step(collector: unknown): void {
    const { controller } = this;
    const from = this.position;
    // Babylon's `setPosition` is a teleport. A crouch moves the centre too, but not this far.
    if (lengthOf(subtract(from, this.#position)) > controller.footOffset) this.#jumpTo(from);

    const stride = Math.min(Math.max(this.#motor.stride, MIN_REACH_METRES), MAX_REACH_METRES);
    const reach = Math.max(stride, controller.keepContactTolerance);
    const probe = new Probe(this.#host.world, collector, controller, this.node, reach);
    const move = this.#motor.step(probe, from);
    const { hits } = probe.around(move.position);
    const pushes = this.#applyImpacts(move);
    this.#reportNearby(hits);
    this.#place(move.position, move.turn);
    this.#publishVelocity();
    // Users' code runs last, since it may dispose anything.
    for (const push of pushes) controller.onTriggerCollisionObservable.notifyObservers(push);
  }

  #takeOverController(): void {
    const { controller, lifetime } = this;
    lifetime.add(
      intercept(controller, 'setVelocity', (_, velocity) => {
        requireVelocity('controller.setVelocity', velocity);
        this.#setVelocity(velocity);
      }),
    );
    for (const name of ['integrate', 'moveWithCollisions'] as const) {
      lifetime.add(
        intercept(controller, name, () => {
          throw new Error(
            `controller.${name}: the physics moves this controller since addCharacter; ` +
              "call the character's move and jump instead",
          );
        }),
      );
    }
    // Babylon's `dispose` frees Havok's memory again if it is called again, as it may be by a game
    // that has disposed the node first. So this guard stays on a controller that has been disposed.
    let isDisposed = false;
    const removeGuard = intercept(controller, 'dispose', (dispose) => {
      if (isDisposed) return;
      isDisposed = true;
      dispose();
    });
    lifetime.add(() => {
      if (!isDisposed) removeGuard();
    });
  }

  #setVelocity(velocity: Vec3): void {
    const { up } = this.controller;
    this.#motor.wanted = this.#motor.levelVelocity = across(velocity, up);
    this.#motor.upwardSpeed = dot(velocity, up);
    this.#publishVelocity();
  }

  #publishVelocity(): void {
    if (this.lifetime.closed) return;
    const { x, y, z } = this.velocity;
    this.controller.getVelocity().set(x, y, z);
  }

  /** Pushes the dynamic bodies, and reports a collision for everything that was run into. */
  #applyImpacts({ impacts }: Move): PushEvent[] {
    const { controller } = this;
    const { secondsOf } = this.#host;
    const pushes: PushEvent[] = [];
    // Babylon's default mass of 0 would leave every landing without an impulse.
    const mass = controller.characterMass || 1;
    for (const impact of impacts) {
      const push = pushAside(controller, impact, secondsOf);
      if (push) pushes.push(push);
      const isPush = impact.push && impact.hit.isDynamic;
      this.#report(impact.hit, isPush ? (push?.impulse.length() ?? 0) : mass * impact.speed, true);
    }
    const floor = this.#motor.ground?.floor;
    if (floor && secondsOf(this.body) > 0) {
      const weight = weighDown(controller, floor, this.gravityFactor, secondsOf);
      if (weight) pushes.push(weight);
    }
    return pushes;
  }

  #reportNearby(hits: readonly Hit[]): void {
    // Of equal impulses the first gives a collision its point, so the nearest comes first.
    for (const hit of [...hits].sort((a, b) => a.gap - b.gap)) {
      if (hit.gap > this.controller.keepContactTolerance + CONTACT_METRES) break;
      this.#report(hit, 0, hit.gap < CONTACT_METRES);
    }
  }

  #report({ body, index, point, normal }: Hit, impulse: number, canStart: boolean): void {
    const report = {
      type: 'COLLISION_CONTINUED',
      collider: this.body,
      colliderIndex: 0,
      collidedAgainst: body,
      collidedAgainstIndex: index,
      point,
      normal: scaled(normal, -1),
      impulse,
    };
    this.#host.events.touchCharacter(report, canStart);
  }

  #jumpTo(position: Vec3): void {
    this.#motor.detach();
    this.#place(position, 0);
    this.#host.poses.resetTrack(this.#drawn);
  }

  /** Havok's body moves at once, so that the characters that move later in the tick meet it. */
  #place(position: Vec3, turn: number): void {
    const { controller, body } = this;
    this.#position = position;
    controller.setPosition(controller.getPosition().set(position.x, position.y, position.z));
    this.#host.world.plugin.setPhysicsBodyTransformation(body, body.transformNode);
    body.transformNode.computeWorldMatrix(true);
    this.#writeNode(position, turn);
  }

  #writeNode(position: Vec3, turn: number): void {
    const { node } = this;
    const current = this.#rotation();
    const rotation = turn ? multiply(axisAngle(this.controller.up, turn), current) : current;
    if (node.parent) {
      writeWorldTransform(node, { position, rotation });
    } else {
      node.position.set(position.x, position.y, position.z);
      node.rotationQuaternion!.set(rotation.x, rotation.y, rotation.z, rotation.w);
      refreshWorldMatrices(node);
    }
  }

  /** The node's rotation in world space. The node holds it, so rules may also turn the node. */
  #rotation(): Quat {
    const { node } = this;
    node.rotationQuaternion ??= node.rotation.toQuaternion();
    return node.parent ? readWorldTransform(node).rotation : node.rotationQuaternion;
  }
}

function requireVelocity(call: string, velocity: Vec3): void {
  if (typeof velocity !== 'object' || !velocity) fail(call, 'velocity', 'a vector', velocity);
  requireFinite(call, 'velocity.x', velocity.x);
  requireFinite(call, 'velocity.y', velocity.y);
  requireFinite(call, 'velocity.z', velocity.z);
}
