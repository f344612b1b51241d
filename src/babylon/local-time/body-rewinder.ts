// A rewinding body is kinematic, and is given each past pose as a target. Havok therefore knows its
// speed, and it pushes what is in its way. If it were put there instead, it would appear inside others.
import { lerpVec3, type Quat, slerp, type Vec3 } from '../../math/geometry';
import {
  ANIMATED,
  type BodyInstance,
  DYNAMIC,
  type HavokBody,
  instancesOf,
  isAwake,
  nodePositionOf,
  nodeRotationOf,
  readBodyTransform,
  STATIC,
  TELEPORT,
  type Transform,
  type World,
  writeBodyTransform,
  writeWorldTransform,
} from '../havok';
import type { PhysicsInternals } from '../physics';
import { aim, isApart, isTurned, NO_PRESTEP, type Rewinder } from './rewinder';

/** A body, or one of its thin instances, after one step. The velocities are in its own time. */
interface InstanceState extends Transform {
  readonly linear: Vec3;
  readonly angular: Vec3;
  /** Two states with the same number have no teleport between them. */
  readonly stretch: number;
  readonly isAsleep?: boolean;
}

type BodyState = readonly InstanceState[];

/** What a rewind takes from a body, and gives back at its end. */
interface Settings {
  readonly prestep: number;
  readonly motionTypes: number[];
}

export class BodyRewinder implements Rewinder<BodyState> {
  readonly #world: World;
  readonly #physics: PhysicsInternals;
  readonly #body: HavokBody;
  /** For each instance, the number of the stretch without a teleport that it is on. */
  readonly #stretches: number[] = [];
  #stretchCount = 0;
  #latest: BodyState = [];
  /** Set during a rewind. */
  #settings: Settings | undefined;

  constructor(physics: PhysicsInternals, body: HavokBody) {
    this.#world = physics.world;
    this.#physics = physics;
    this.#body = body;
  }

  readonly lerp = (from: BodyState, to: BodyState, alpha: number): BodyState =>
    from.map((a, index) => {
      const b = to[index];
      if (a.stretch !== b?.stretch) return a;
      return {
        position: lerpVec3(a.position, b.position, alpha),
        rotation: slerp(a.rotation, b.rotation, alpha),
        linear: lerpVec3(a.linear, b.linear, alpha),
        angular: lerpVec3(a.angular, b.angular, alpha),
        stretch: a.stretch,
      };
    });

  read(): BodyState {
    const body = this.#body;
    this.#latest = instancesOf(body).map((instance, index) => {
      const stretch = this.#stretches[index] ?? 0;
      const isAsleep = !isAwake(this.#world.plugin._hknp, instance.hpBodyId);
      const latest = this.#latest[index];
      if (isAsleep && latest?.isAsleep && latest.stretch === stretch) return latest;
      const { position, rotation } = readBodyTransform(this.#world, instance);
      const linear = plain(body.getLinearVelocity(index));
      const angular = plain(body.getAngularVelocity(index));
      return { position, rotation, linear, angular, stretch, isAsleep };
    });
    return this.#latest;
  }

  watch(): void {
    for (const [index, instance] of instancesOf(this.#body).entries()) {
      if (this.#hasJumped(instance, index)) this.#stretches[index] = ++this.#stretchCount;
    }
  }

  lead(past: BodyState): void {
    const body = this.#body;
    const { motionTypes } = (this.#settings ??= {
      prestep: body.getPrestepType(),
      motionTypes: [],
    });
    body.setPrestepType(NO_PRESTEP);
    for (const [index, instance] of instancesOf(body).entries()) {
      if ((motionTypes[index] ??= body.getMotionType(index)) === STATIC) continue;
      if (body.getMotionType(index) !== ANIMATED) body.setMotionType(ANIMATED, index);
      // A thin instance that was added later than `past` stays where it is.
      const state = past[index];
      const isJump = state?.stretch !== (this.#stretches[index] ?? 0);
      if (state && (isJump || this.#hasJumped(instance, index))) this.#put(index, state);
      aim(this.#world, body, index, state ?? readBodyTransform(this.#world, instance));
    }
  }

  release(past: BodyState): void {
    const body = this.#body;
    const settings = this.#settings;
    this.#settings = undefined;
    for (const [index, instance] of instancesOf(body).entries()) {
      const motionType = settings?.motionTypes[index] ?? body.getMotionType(index);
      if (motionType === STATIC) continue;
      if (settings) body.setMotionType(motionType, index);
      const state = past[index];
      if (!state) continue;
      // The physics may have stood still while the rewind's own timeline went on.
      if (differs(readBodyTransform(this.#world, instance), state)) this.#put(index, state);
      const vector = body.transformNode.position.clone();
      const { linear, angular } = state;
      body.setLinearVelocity(vector.set(linear.x, linear.y, linear.z), index);
      body.setAngularVelocity(vector.set(angular.x, angular.y, angular.z), index);
    }
    if (settings) body.setPrestepType(settings.prestep);
    this.read();
  }

  /** Whether an instance has been teleported since the latest step, or will be by its prestep. */
  #hasJumped(instance: BodyInstance, index: number): boolean {
    const body = this.#body;
    const latest = this.#latest[index];
    if (!latest) return false;
    // Every teleport moves or turns the node, which is quicker to read than Havok.
    const canBeTurned = !body.numInstances || !body.disablePreStep;
    const hasMoved =
      isApart(latest.position, nodePositionOf(body, index)) ||
      (canBeTurned && isTurned(latest.rotation, nodeRotationOf(body, index)));
    if (!hasMoved) return false;
    return (
      (body.getPrestepType() === TELEPORT && body.getMotionType(index) === DYNAMIC) ||
      differs(latest, readBodyTransform(this.#world, instance))
    );
  }

  #put(index: number, state: InstanceState): void {
    const body = this.#body;
    this.#stretches[index] = state.stretch;
    if (body.numInstances || this.#physics.lifetime.closed) {
      writeBodyTransform(this.#world, body, index, state);
      this.#physics.characters.leaveRidersOf(body);
      return;
    }
    // `teleport` takes a pose in the parent's space, which the node works out.
    const node = body.transformNode;
    writeWorldTransform(node, state);
    const { x, y, z, w }: Quat = node.rotationQuaternion ?? state.rotation;
    this.#physics.teleport(body, { position: plain(node.position), rotation: { x, y, z, w } });
  }
}

function differs(a: Transform, b: Transform): boolean {
  return isApart(a.position, b.position) || isTurned(a.rotation, b.rotation);
}

function plain({ x, y, z }: Vec3): Vec3 {
  return { x, y, z };
}
