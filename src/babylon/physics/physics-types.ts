import type { Observable, Subscription } from 'rxjs';
import type { TimeSource } from '../../loop';
import type { Pose, Vec3 } from '../../math';
import type { DisposableLike } from '../observables/disposed';
import type { NodeLike } from '../nodes/set-pose';

/** What we need of Babylon's `PhysicsBody`. */
export interface BodyLike {
  readonly transformNode: NodeLike;
  readonly isDisposed: boolean;
  getPrestepType(): number;
}

/** What we need of a `Scene` with physics. Its nodes tell the compiler what type its bodies have. */
export interface PhysicsSceneLike<Body extends BodyLike = BodyLike> extends DisposableLike {
  physicsEnabled: boolean;
  getPhysicsEngine(): unknown;
  readonly transformNodes: readonly { readonly physicsBody?: Body | null }[];
}

export interface PhysicsOptions {
  /** Into how many equal steps Havok splits a tick; 1 by default. */
  substeps?: number;
}

/** Two bodies that met or parted in a tick. In an 'end' or 'exit', either may be disposed. */
interface Meeting<Body> {
  readonly a: Body;
  readonly b: Body;
  /** Which thin instance of `a` it was; 0 for a body that has none. */
  readonly aIndex: number;
  readonly bIndex: number;
  /** The tick's `time`, on the timeline that steps the physics. */
  readonly time: number;
}

/** What the contact of two bodies did in one tick. Never reused or changed. */
export interface Collision<Body = BodyLike> extends Meeting<Body> {
  readonly type: 'start' | 'stay' | 'end';
  /** Where they pressed hardest, in world space. An 'end' has none. */
  readonly point: Vec3 | undefined;
  /** The unit vector at `point`, from `a` towards `b`. An 'end' has none. */
  readonly normal: Vec3 | undefined;
  /** The sum over all contact points and substeps, in newton seconds. */
  readonly impulse: number;
}

/** A body crossing the border of a trigger shape. Either of the two may be the trigger. */
export interface Trigger<Body = BodyLike> extends Meeting<Body> {
  readonly type: 'enter' | 'exit';
}

/** A scene's Havok world, stepped by a timeline. */
export interface Physics<Body = BodyLike> {
  /**
   * Moves the body in that timeline's time, until it is unsubscribed, bound anew or either is
   * disposed. Its velocity, forces and impulses keep their meaning, in that time.
   *
   * @example
   * physics.bind(enemies, crate.physicsBody);
   * enemies.scale = 0.5; // the same arc, in twice the time
   */
  bind(time: TimeSource, body: Body): Subscription;
  /** Puts the body there at once, in its parent's space. It keeps its velocity and is not smeared. */
  teleport(body: Body, pose: Pose): void;
  /**
   * Emits inside the tick, after the step, so handlers may change the world. Events are for pairs
   * of bodies, whatever their shapes. Each 'start' has exactly one 'end', also when a body is
   * disposed. A late subscriber first gets a 'start' for each pair that touches already.
   */
  readonly collision$: Observable<Collision<Body>>;
  /** Emits as `collision$` does, after it. */
  readonly trigger$: Observable<Trigger<Body>>;
  /** Completes the streams, ends the bindings and hands stepping back to Babylon. */
  dispose(): void;
}
