// The parts of Babylon's physics that we use inside. Users' compilers see physics-types.ts alone.
import { fail } from '../internal/check';
import type { Quat, Vec3 } from '../math';
import { isDisposable } from './disposed';
import type { BabylonObservable } from './from-babylon';
import type { BodyLike, PhysicsSceneLike } from './physics-types';
import type { NodeLike } from './set-pose';

/** From Babylon's `PhysicsMotionType`. */
export const STATIC = 0;
export const ANIMATED = 1;
export const DYNAMIC = 2;
/** From Babylon's `PhysicsPrestepType`. */
export const TELEPORT = 1;
export const ACTION = 2;

export interface Vector extends Vec3 {
  set(x: number, y: number, z: number): Vector;
  add(other: Vector): Vector;
  scale(factor: number): Vector;
  length(): number;
  applyRotationQuaternion(rotation: Quaternion): Vector;
  clone(): Vector;
}

export interface Quaternion extends Quat {
  set(x: number, y: number, z: number, w: number): Quaternion;
  copyFrom(other: Quaternion): Quaternion;
  conjugate(): Quaternion;
  multiply(other: Quaternion): Quaternion;
  clone(): Quaternion;
}

export interface BodyNode extends NodeLike {
  readonly position: Vector;
  rotationQuaternion: Quaternion | null;
  readonly absolutePosition: Vector;
  readonly absoluteRotationQuaternion: Quaternion;
  readonly uniqueId: number;
  readonly parent: unknown;
  getScene(): unknown;
  getDescendants(): { computeWorldMatrix(force: boolean): unknown }[];
  computeWorldMatrix(force: boolean): unknown;
}

interface MassProperties {
  readonly mass?: number;
  readonly inertia?: Vector;
}

/** What Havok knows as one body: a `PhysicsBody`, or one of its thin instances. */
export interface Part {
  readonly hpBodyId: unknown;
  /** The mass properties that the user set. The rest follow from the shape. */
  readonly userMassProps: MassProperties;
}

export interface HavokBody extends BodyLike {
  readonly transformNode: BodyNode;
  readonly numInstances: number;
  /** True for a static body, whose node Havok never writes. */
  readonly disableSync: boolean;
  readonly disablePreStep: boolean;
  readonly _pluginData: Part;
  readonly _pluginDataInstances: readonly Part[];
  setPrestepType(type: number): void;
  getMotionType(index?: number): number;
  getLinearVelocity(index?: number): Vector;
  setLinearVelocity(velocity: Vector, index?: number): void;
  getAngularVelocity(index?: number): Vector;
  setAngularVelocity(velocity: Vector, index?: number): void;
  getGravityFactor(index?: number): number;
  setGravityFactor(factor: number, index?: number): void;
  getLinearDamping(index?: number): number;
  setLinearDamping(damping: number, index?: number): void;
  getAngularDamping(index?: number): number;
  setAngularDamping(damping: number, index?: number): void;
  getMassProperties(index?: number): Required<MassProperties>;
  setMassProperties(properties: MassProperties, index?: number): void;
}

export type Parts = Pick<HavokBody, '_pluginData' | '_pluginDataInstances'>;

export interface HavokEvent {
  readonly type: string;
  readonly collider: HavokBody;
  readonly colliderIndex: number;
  readonly collidedAgainst: HavokBody;
  readonly collidedAgainstIndex: number;
  readonly point?: Vec3;
  readonly normal?: Vec3;
  readonly impulse?: number;
}

export interface HavokPlugin {
  /** Havok itself. Babylon has no way to ask whether a body sleeps, or to wake it. */
  readonly _hknp: {
    readonly ActivationState: { readonly ACTIVE: unknown };
    HP_Body_SetActivationState(id: unknown, state: unknown): unknown;
    HP_Body_GetActivationState(id: unknown): [result: unknown, state: unknown];
  };
  readonly onCollisionObservable: BabylonObservable<HavokEvent>;
  readonly onCollisionEndedObservable: BabylonObservable<HavokEvent>;
  readonly onTriggerCollisionObservable: BabylonObservable<HavokEvent>;
  executeStep(seconds: number, bodies: readonly HavokBody[]): void;
  getMotionType(body: HavokBody, index?: number): number;
  getTimeStep(): number;
  setTimeStep(seconds: number): void;
  applyForce(body: HavokBody, force: Vector, location: Vector, index?: number): void;
  applyTorque(body: HavokBody, torque: Vector, index?: number): void;
  setTargetTransform(body: HavokBody, position: Vector, rotation: Quaternion, index?: number): void;
  setPhysicsBodyTransformation(body: HavokBody, node: BodyNode): void;
  syncTransform(body: HavokBody, to: Pick<BodyNode, 'position' | 'rotationQuaternion'>): void;
  setActivationControl(body: Parts, control: number): void;
  getEventMask(body: HavokBody, index?: number): number;
  setEventMask(body: HavokBody, mask: number, index?: number): void;
  setCollisionCallbackEnabled(body: HavokBody, enabled: boolean): void;
  setCollisionEndedCallbackEnabled(body: HavokBody, enabled: boolean): void;
  updateBodyInstances(body: HavokBody, mesh: unknown): void;
  removeBody(body: HavokBody): void;
  dispose(): void;
}

export interface HavokScene extends PhysicsSceneLike {
  /** The milliseconds between the last two renders. Undefined before the first. */
  deltaTime: number | undefined;
  getFrameId(): number;
  readonly onBeforePhysicsObservable: { notifyObservers(scene: unknown): unknown };
  readonly onAfterPhysicsObservable: { notifyObservers(scene: unknown): unknown };
  readonly onBeforeAnimationsObservable: BabylonObservable<unknown>;
  readonly onAfterRenderObservable: BabylonObservable<unknown>;
}

export interface World {
  readonly scene: HavokScene;
  readonly plugin: HavokPlugin;
  /** Babylon's own list, which changes as bodies come and go. */
  readonly bodies: readonly HavokBody[];
}

interface PhysicsEngine {
  getPhysicsPlugin(): HavokPlugin | null;
  getBodies?(): HavokBody[];
}

/** Checks an argument that should be a scene with Havok, and opens it up. */
export function requireWorld(call: string, scene: PhysicsSceneLike): World {
  if (!isDisposable(scene) || !('physicsEnabled' in scene)) {
    fail(call, 'scene', 'a Babylon scene', scene);
  }
  const engine = scene.getPhysicsEngine?.() as PhysicsEngine | null | undefined;
  const plugin = engine?.getPhysicsPlugin();
  if (!engine?.getBodies || !plugin?.onTriggerCollisionObservable) {
    throw new Error(
      `${call}: the scene has no Havok world. Call scene.enablePhysics(gravity, havokPlugin) ` +
        "first; with @babylonjs/core, import '@babylonjs/core/Physics/physicsEngineComponent'",
    );
  }
  return { scene: scene as HavokScene, plugin, bodies: engine.getBodies() };
}

/** Checks an argument that should be a body of this world, and opens it up. */
export function requireBody(call: string, world: World, body: BodyLike): HavokBody {
  if (typeof body?.getPrestepType !== 'function') fail(call, 'body', 'a PhysicsBody', body);
  const opened = body as HavokBody;
  if (opened.transformNode.getScene() !== world.scene) {
    throw new Error(`${call}: the body belongs to another scene`);
  }
  return opened;
}

/** The index of each thin instance, or just 0. */
export function indicesOf(body: HavokBody): number[] {
  return Array.from({ length: body.numInstances || 1 }, (_, index) => index);
}

/** Babylon keeps world matrices until it next renders, which would tie ticks to frames. */
export function refresh(node: BodyNode): void {
  node.computeWorldMatrix(true);
  for (const descendant of node.getDescendants()) descendant.computeWorldMatrix(true);
}
