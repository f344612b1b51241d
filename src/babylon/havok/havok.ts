// Babylon's Havok plugin as the physics code sees it, private members included. Only `BodyLike` and
// `PhysicsSceneLike` are public.
import { fail } from '../../internal/validate';
import type { Quat, Vec3 } from '../../math/geometry';
import type { NodeLike } from '../nodes';
import { type BabylonObservable, type DisposableLike, isDisposable } from '../observables';

/** The part of Babylon's `PhysicsBody` that tickstream's API names. */
export interface BodyLike {
  readonly transformNode: NodeLike;
  readonly isDisposed: boolean;
  getPrestepType(): number;
}

/**
 * The part of a `Scene` with physics that `createPhysics` needs. The scene's nodes tell the
 * compiler what type its bodies have.
 */
export interface PhysicsSceneLike<Body extends BodyLike = BodyLike> extends DisposableLike {
  physicsEnabled: boolean;
  getPhysicsEngine(): unknown;
  readonly transformNodes: readonly { readonly physicsBody?: Body | null }[];
}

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
  subtract(other: Vector): Vector;
  scale(factor: number): Vector;
  dot(other: Vector): number;
  length(): number;
  normalize(): Vector;
  clone(): Vector;
}

export interface Quaternion extends Quat {
  set(x: number, y: number, z: number, w: number): Quaternion;
  clone(): Quaternion;
}

interface Matrix {
  readonly constructor: {
    Compose(scaling: Vector, rotation: Quaternion, position: Vector): Matrix;
    FromArray(array: Float32Array, offset: number): Matrix;
    Invert(matrix: Matrix): Matrix;
  };
  copyToArray(array: Float32Array, offset: number): unknown;
  multiply(other: Matrix): Matrix;
  decompose(scaling: undefined, rotation: Quaternion, position: Vector): boolean;
}

/** Any node of the scene's hierarchy. */
export interface SceneNode {
  readonly parent: SceneNode | null;
  readonly physicsBody?: unknown;
  getWorldMatrix(): Matrix;
  computeWorldMatrix(force: boolean): Matrix;
}

export interface BodyNode extends NodeLike, SceneNode {
  readonly position: Vector;
  readonly rotation: { toQuaternion(): Quaternion };
  rotationQuaternion: Quaternion | null;
  readonly absolutePosition: Vector;
  readonly absoluteRotationQuaternion: Quaternion;
  readonly absoluteScaling: Vector;
  getScene(): unknown;
  getDescendants(): SceneNode[];
}

/** The node of a body with thin instances. */
export interface ThinMesh {
  readonly _thinInstanceDataStorage: { readonly matrixData: Float32Array | null };
  thinInstanceBufferUpdated(kind: 'matrix'): void;
  isDisposed(): boolean;
}

export type Triple = readonly [x: number, y: number, z: number];
export type HavokPose = [position: Triple, rotation: [...Triple, w: number]];

/** Havok's handle of a body. Babylon keeps one object for each, so handles compare by identity. */
export type BodyId = readonly [bigint];

/** One of Havok's worlds. A large world has several, each around an origin of its own. */
export interface Region {
  readonly world: unknown;
  readonly floatingOrigin: Vec3;
  readonly gravity: Triple;
}

interface MassProperties {
  readonly mass?: number;
  readonly inertia?: Vector;
}

/** One body as Havok counts them: a `PhysicsBody`, or one of its thin instances. */
export interface BodyInstance {
  readonly hpBodyId: BodyId;
  readonly worldRegion: Region;
  /** The offset of the body's matrix in its world's transform buffer. */
  worldTransformOffset: number;
  /** The mass properties that the user set. The rest follow from the shape. */
  readonly userMassProps: MassProperties;
}

export interface HavokBody extends BodyLike {
  readonly transformNode: BodyNode;
  readonly numInstances: number;
  /** True for a static body, whose node Havok never writes. */
  readonly disableSync: boolean;
  readonly disablePreStep: boolean;
  /** Undefined for a body that was made with thin instances. */
  readonly _pluginData: BodyInstance | undefined;
  readonly _pluginDataInstances: readonly BodyInstance[];
  setPrestepType(type: number): void;
  getMotionType(index?: number): number;
  setMotionType(type: number, index?: number): void;
  getObjectCenterWorld(index?: number): Vector;
  getLinearVelocity(index?: number): Vector;
  setLinearVelocity(velocity: Vector, index?: number): void;
  getAngularVelocity(index?: number): Vector;
  setAngularVelocity(velocity: Vector, index?: number): void;
  applyImpulse(impulse: Vector, location: Vector, index?: number): void;
  getGravityFactor(index?: number): number;
  setGravityFactor(factor: number, index?: number): void;
  getLinearDamping(index?: number): number;
  setLinearDamping(damping: number, index?: number): void;
  getAngularDamping(index?: number): number;
  setAngularDamping(damping: number, index?: number): void;
  getMassProperties(index?: number): Required<MassProperties>;
  setMassProperties(properties: MassProperties, index?: number): void;
}

/** A body, or one of its thin instances. */
export interface BodyPart {
  readonly body: HavokBody;
  /** The index of the body's thin instance, or 0. */
  readonly index: number;
}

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

/** A point on a body that a query has found, in the space of its region. */
export type ContactPoint = [
  body: BodyId,
  shape: unknown,
  path: unknown,
  position: Triple,
  normal: Triple,
];

type ProximityQuery = [
  shape: unknown,
  ...pose: HavokPose,
  maxDistance: number,
  hitsTriggers: boolean,
  ignored: BodyId,
];

type RayQuery = [
  from: Triple,
  to: Triple,
  filter: [membership: number, collidesWith: number],
  hitsTriggers: boolean,
  ignored: BodyId,
];

/** Havok itself, for what Babylon neither offers nor announces. */
export interface Havok {
  readonly ActivationState: { readonly ACTIVE: unknown };
  HP_Body_GetActivationState(id: BodyId): [result: unknown, state: unknown];
  HP_Body_SetActivationState(id: BodyId, state: unknown): unknown;
  HP_Body_GetGravityFactor(id: BodyId): [result: unknown, factor: number];
  HP_Body_SetGravityFactor(id: BodyId, factor: number): unknown;
  HP_Body_GetQTransform(id: BodyId): [result: unknown, HavokPose];
  HP_Body_GetLinearVelocity(id: BodyId): [result: unknown, velocity: Triple];
  HP_Body_SetQTransform(id: BodyId, pose: HavokPose): unknown;
  HP_Body_GetShape(id: BodyId): [result: unknown, shapeId: [bigint]];
  HP_Body_GetWorldTransformOffset(id: BodyId): [result: unknown, offset: number];
  HP_Body_Release(id: BodyId): unknown;
  HP_QueryCollector_Create(capacity: number): [result: unknown, collector: unknown];
  HP_QueryCollector_GetCastRayResult(
    collector: unknown,
    index: number,
  ): [result: unknown, [fraction: number, ContactPoint]];
  HP_QueryCollector_GetNumHits(collector: unknown): [result: unknown, count: number];
  HP_QueryCollector_GetShapeProximityResult(
    collector: unknown,
    index: number,
  ): [result: unknown, [distance: number, onShape: ContactPoint, onBody: ContactPoint]];
  HP_QueryCollector_Release(collector: unknown): unknown;
  HP_World_CastRayWithCollector(world: unknown, collector: unknown, query: RayQuery): unknown;
  HP_World_ShapeProximityWithCollector(
    world: unknown,
    collector: unknown,
    query: ProximityQuery,
  ): unknown;
  HP_Shape_GetBoundingBox(
    shapeId: [bigint],
    pose: HavokPose,
  ): [result: unknown, box: [min: Triple, max: Triple]];
  HP_World_AddBody(world: unknown, id: BodyId, startAsleep: boolean): unknown;
  HP_World_RemoveBody(world: unknown, id: BodyId): unknown;
  HP_World_SetGravity(world: unknown, gravity: Triple): unknown;
  HP_World_Step(world: unknown, seconds: number): unknown;
}

export interface HavokPlugin {
  readonly _hknp: Havok;
  readonly _worldRegions: readonly Region[];
  readonly _bodies: ReadonlyMap<bigint, BodyPart>;
  readonly _shapes: ReadonlyMap<bigint, { readonly type: number }>;
  readonly _constraintToBodyIdPair: ReadonlyMap<bigint, readonly [bigint, bigint]>;
  readonly _disableWorldRegions: boolean;
  _areFloatingOriginWorldRegionsEnabled(): boolean;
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
  syncTransform(body: HavokBody, node: BodyNode): void;
  setShape(body: HavokBody, shape: unknown): void;
  getEventMask(body: HavokBody, index?: number): number;
  setEventMask(body: HavokBody, mask: number, index?: number): void;
  setCollisionCallbackEnabled(body: HavokBody, enabled: boolean): void;
  setCollisionEndedCallbackEnabled(body: HavokBody, enabled: boolean): void;
  updateBodyInstances(body: HavokBody, mesh: unknown): void;
  removeBody(body: HavokBody): void;
  dispose(): void;
}

interface StepObservable extends BabylonObservable<unknown> {
  notifyObservers(scene: unknown): unknown;
}

export interface HavokScene extends PhysicsSceneLike {
  /** The milliseconds between the last two renders. Undefined before the first. */
  deltaTime: number | undefined;
  readonly floatingOriginMode: boolean;
  getFrameId(): number;
  readonly onBeforePhysicsObservable: StepObservable;
  readonly onAfterPhysicsObservable: StepObservable;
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

/** Checks an argument that should be a scene with Havok, and returns its internals. */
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

/**
 * Checks an argument that should be a body of this world, and returns it with its internal type.
 */
export function requireBody(call: string, world: World, body: BodyLike): HavokBody {
  if (typeof body?.getPrestepType !== 'function') {
    fail(
      call,
      'body',
      "a PhysicsBody, such as a mesh's physicsBody or an aggregate's body, or a character",
      body,
    );
  }
  const opened = body as HavokBody;
  if (opened.transformNode.getScene() !== world.scene) {
    throw new Error(`${call}: the body belongs to another scene`);
  }
  return opened;
}

/** The body's thin instances, or else the body itself as its only instance. */
export function instancesOf(body: HavokBody): readonly BodyInstance[] {
  return body.numInstances || !body._pluginData ? body._pluginDataInstances : [body._pluginData];
}

/** Havok's handle of a body or thin instance, or `undefined` once it has been removed. */
export function idOf(body: HavokBody, index: number): BodyId | undefined {
  if (body.isDisposed) return undefined;
  return (body.numInstances ? body._pluginDataInstances[index] : body._pluginData)?.hpBodyId;
}

export function isAwake(havok: Havok, id: BodyId): boolean {
  return havok.HP_Body_GetActivationState(id)[1] === havok.ActivationState.ACTIVE;
}

/**
 * Recomputes the world matrices of a node and its descendants. Babylon caches them until it next
 * renders, which would tie ticks to frames.
 */
export function refreshWorldMatrices(node: BodyNode): void {
  node.computeWorldMatrix(true);
  for (const descendant of node.getDescendants()) descendant.computeWorldMatrix(true);
}
