import type { Observable, Subscription } from 'rxjs';
import type { TimeSource } from '../../loop/core';
import type { Pose } from '../../math/geometry';
import type { Collision, Trigger } from '../collisions';
import type { BodyLike } from '../havok';

export interface PhysicsOptions {
  /** Into how many equal steps Havok splits a tick; 1 by default. */
  substeps?: number;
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
