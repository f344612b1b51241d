import type { Vec3 } from '../../math/geometry';
import type { BodyLike } from '../havok';

/**
 * A `PhysicsCharacterController` that the physics moves in every tick. Rules say what the
 * character wants, and the physics does the rest: gravity, walls, slopes, steps, platforms and
 * crates. Speeds are in metres per second of the character's own time.
 *
 * @example
 * const hero = physics.addCharacter(controller, mesh);
 * loop.tick$.pipe(withActions(actions)).subscribe(([, { run, jump }]) => {
 *   hero.move({ x: run.x * 6, y: 0, z: run.y * 6 });
 *   if (jump.pressed && hero.isGrounded) hero.jump(7);
 * });
 */
export interface Character<Body = BodyLike> {
  /** The controller's body. It is the `a` or `b` of the character's collisions and triggers. */
  readonly body: Body;
  /** Whether the character stands on something. It is false from the moment of a `jump`. */
  readonly isGrounded: boolean;
  /** The body that the character stands on, if `isGrounded`. */
  readonly ground: Body | undefined;
  /**
   * Whether a kinematic body presses into the character, which has no room to give way. Meanwhile
   * `move` and `jump` do nothing, and the character is squeezed out if there is room nearby.
   */
  readonly isCrushed: boolean;
  /** The centre of the character's shape in world space. It is never blended. */
  readonly position: Vec3;
  /**
   * The velocity that walls, floors and ceilings have left of the latest move. A platform's motion
   * is not part of it, and on the ground it is level, also on a slope.
   */
  readonly velocity: Vec3;
  /**
   * The angle of the node around the controller's `up`, from -π to π. At 0 the node faces +z, and
   * at π/2 it faces +x. A platform that turns adds to the angle.
   */
  facing: number;
  /** Multiplies the scene's gravity for this character; 1 by default. */
  gravityFactor: number;
  /**
   * Sets the velocity at which the character wants to go, on the ground and in the air, until the
   * next call. The velocity is in world space, and its part along `up` is ignored.
   */
  move(velocity: Vec3): void;
  /**
   * Sets the character's upward speed. It works in the air too: for a second jump, to cut a jump
   * short, or with a negative speed to dive.
   */
  jump(speed: number): void;
  /** Disposes the controller, and leaves the node where it is. */
  dispose(): void;
}
