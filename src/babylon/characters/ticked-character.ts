import { Subscription } from 'rxjs';
import { intercept } from '../../internal/util';
import { fail, requireFinite } from '../../internal/validate';
import { addScaled, dot, type Vec3 } from '../../math/geometry';
import type { PhysicsEvents } from '../collisions';
import {
  type BodyNode,
  type HavokBody,
  readWorldTransform,
  refreshWorldMatrices,
  type Transform,
  type World,
  writeWorldTransform,
} from '../havok';
import type { Character } from './character';
import { CharacterNode } from './character-node';
import type { Controller, PushEvent } from './controller';
import { type Motion, Motor, type Move, type SecondsOf, type Steps } from './motor';
import { tieToNode } from './node-tie';
import { type Hit, Probe } from './probe';
import { pushAside, weighDown } from './push';
import { triggersMet } from './triggers';
import { across, angleAround, copy, lengthOf, scaled, subtract, ZERO } from './vectors';

/** The bounds of how far a character looks at once. A longer move takes several looks. */
const MIN_REACH_METRES = 0.05;
const MAX_REACH_METRES = 0.3;
/** A surface that is this near starts a collision, also if the character has not run into it. */
const CONTACT_METRES = 5e-3;

/** A node that is drawn between its last two poses, as the node of a body is. */
export interface Drawn {
  readonly transformNode: BodyNode;
  readonly disablePreStep: boolean;
  readonly isTurnedByGame: boolean;
}

/** A character at one moment, in world space. */
export interface CharacterState extends Transform {
  readonly motion: Motion;
}

/** What a character needs of the physics that steps it. */
export interface CharacterHost {
  readonly world: World;
  readonly events: PhysicsEvents;
  readonly secondsOf: SecondsOf;
  readonly steps: Steps;
  readonly poses: {
    resetTrack(drawn: Drawn): void;
    dropTrack(drawn: Drawn): void;
    withTruePoses(action: () => void): void;
  };
}

/** What a character needs of the physics and of the set that it is in. */
export interface CharacterContext extends CharacterHost {
  /** Havok's buffer for the results of queries. */
  readonly collector: unknown;
  readonly isCharacter: (body: HavokBody) => boolean;
}

/** Keeps a controller, its body and its node in step with a `Motor`, and reports what it touches. */
export class TickedCharacter implements Character<HavokBody> {
  readonly body: HavokBody;
  readonly controller: Controller;
  readonly node: BodyNode;
  /** Unsubscribing hands the controller back to its user. */
  readonly lifetime = new Subscription();
  /** While this is set, as in a rewind, a step gives the character this state instead of moving it. */
  next: CharacterState | undefined;
  /** How often the character has been teleported. */
  jumpCount = 0;

  readonly #host: CharacterContext;
  readonly #motor: Motor;
  readonly #drawn: Drawn;
  readonly #node: CharacterNode;
  /** Where this class has last put the controller. */
  #position: Vec3;
  /** Where the character's path in this tick has begun. */
  #pathStart: Vec3;

  constructor(host: CharacterContext, controller: Controller, node: BodyNode) {
    this.body = controller._body;
    this.controller = controller;
    this.node = node;
    this.#host = host;
    this.#motor = new Motor(host, controller);
    this.#drawn = { transformNode: node, disablePreStep: true, isTurnedByGame: true };
    this.#node = new CharacterNode(node);
    this.#position = this.#pathStart = copy(controller.getPosition());

    this.#setVelocity(controller.getVelocity());
    this.#takeOverController();
    this.#place(this.#position, 0);
    host.poses.resetTrack(this.#drawn);
    this.lifetime.add(() => host.poses.dropTrack(this.#drawn));
    this.lifetime.add(host.events.addCharacter(this.body));
    this.lifetime.add(() => this.#detach());
    tieToNode(controller, node, host.world.scene);
  }

  /** Zones end a thing's time by this member and the next. The controller disposes its body's node. */
  get onDisposeObservable(): unknown {
    return (this.body.transformNode as { onDisposeObservable?: unknown }).onDisposeObservable;
  }

  get isDisposed(): boolean {
    return this.body.isDisposed;
  }

  get isGrounded(): boolean {
    return this.#motor.ground !== undefined;
  }

  get ground(): HavokBody | undefined {
    return this.#motor.ground?.body;
  }

  get isCrushed(): boolean {
    return this.#motor.isCrushed;
  }

  get position(): Vec3 {
    return copy(this.controller.getPosition());
  }

  get velocity(): Vec3 {
    return addScaled(this.#motor.levelVelocity, this.controller.up, this.#motor.upwardSpeed);
  }

  get facing(): number {
    return angleAround(this.#node.rotation, this.controller.up);
  }

  set facing(angle: number) {
    requireFinite('character', 'facing', angle);
    if (this.lifetime.closed) return;
    const { node } = this;
    // In a frame the node's position is blended, and a changed one would be taken for a move.
    const { x, y, z } = node.position;
    this.#node.place(this.#position, this.controller.up, angle - this.facing);
    node.position.set(x, y, z);
    refreshWorldMatrices(node);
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
    this.#motor.jump(speed);
    this.#publishVelocity();
  }

  dispose(): void {
    this.controller.dispose();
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

  save(): CharacterState {
    return { position: this.#position, rotation: this.#node.rotation, motion: this.#motor.save() };
  }

  /** @param isJump - Whether the character is teleported there, and so not drawn on its way. */
  load({ position, rotation, motion }: CharacterState, isJump: boolean): void {
    writeWorldTransform(this.node, { position, rotation });
    if (isJump) this.#jumpTo(position);
    else this.#place(position, 0);
    this.#motor.load(motion);
    this.#publishVelocity();
  }

  /**
   * Moves the character with its ground. All characters ride before any steps, so that two on one
   * platform are not in each other's way.
   */
  ride(): void {
    if (this.next) return;
    // Babylon's `setPosition` is a teleport. A crouch moves the centre too, but not this far.
    const { position } = this;
    const hasJumped = lengthOf(subtract(position, this.#position)) > this.controller.footOffset;
    if (hasJumped) this.#jumpTo(position);
    this.#motor.beginTick();
    this.#followGround();
  }

  /** Makes the character's own move of the current tick. */
  step(): void {
    if (this.next) {
      this.load(this.next, false);
      return this.#reportSurroundings(this.#probe(), this.#position);
    }
    const { controller } = this;
    // The ground may be a character, which has moved again since `ride`.
    if (this.ground && this.#host.isCharacter(this.ground)) this.#followGround();
    const probe = this.#probe();
    const move = this.#motor.step(probe, this.position);
    const pushes = this.#applyImpacts(move);
    this.#reportSurroundings(probe, move.position);
    this.#place(move.position, 0);
    this.#setBodyVelocity(this.#motor.carriage);
    this.#publishVelocity();
    // Users' code runs last, since it may dispose anything.
    for (const push of pushes) controller.onTriggerCollisionObservable.notifyObservers(push);
  }

  #followGround(): void {
    const { position, turn } = this.#motor.ride(this.#probe(), this.position);
    this.#place(position, turn);
  }

  #probe(): Probe {
    const { world, collector } = this.#host;
    const stride = Math.min(Math.max(this.#motor.stride, MIN_REACH_METRES), MAX_REACH_METRES);
    const reach = Math.max(stride, this.controller.keepContactTolerance);
    return new Probe(world, collector, this.controller, this.node, reach);
  }

  /** The body goes along with the ground in Havok's step, or the cargo beside it would hit it. */
  #setBodyVelocity({ x, y, z }: Vec3): void {
    this.body.setLinearVelocity(this.controller.getVelocity().clone().set(x, y, z));
  }

  #detach(): void {
    this.#motor.detach();
    this.#setBodyVelocity(ZERO);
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
  }

  #setVelocity(velocity: Vec3): void {
    const { up } = this.controller;
    this.#motor.wanted = this.#motor.levelVelocity = across(velocity, up);
    this.#motor.jump(dot(velocity, up));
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

  /** Reports the triggers on the way to `position`, and the surfaces that the character touches there. */
  #reportSurroundings(probe: Probe, position: Vec3): void {
    const { events, secondsOf } = this.#host;
    const arrivals = events.takeArrivals(this.body);
    for (const trigger of triggersMet(probe, this.#pathStart, position, arrivals, secondsOf)) {
      events.overlapCharacter(this.body, trigger);
    }
    this.#pathStart = position;

    const { hits } = probe.around(position);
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
    this.jumpCount++;
    this.#pathStart = position;
    this.#detach();
    this.#place(position, 0);
    this.#host.poses.resetTrack(this.#drawn);
  }

  /** Havok's body moves at once, so that the characters that move later in the tick meet it. */
  #place(position: Vec3, turn: number): void {
    const { controller, body } = this;
    this.#position = position;
    controller.setPosition(controller.getPosition().set(position.x, position.y, position.z));
    // In a rewind, a target has taken the body there.
    if (!body.disablePreStep)
      this.#host.world.plugin.setPhysicsBodyTransformation(body, body.transformNode);
    body.transformNode.computeWorldMatrix(true);
    this.#node.place(position, controller.up, turn);
  }
}

function requireVelocity(call: string, velocity: Vec3): void {
  if (typeof velocity !== 'object' || !velocity) fail(call, 'velocity', 'a vector', velocity);
  requireFinite(call, 'velocity.x', velocity.x);
  requireFinite(call, 'velocity.y', velocity.y);
  requireFinite(call, 'velocity.z', velocity.z);
}
