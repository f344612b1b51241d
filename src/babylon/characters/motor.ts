import { addScaled, dot, type Vec3 } from '../../math/geometry';
import { type HavokBody, TELEPORT, type World } from '../havok';
import type { Controller } from './controller';
import { squeeze } from './crush';
import { isFloor, isGentle } from './floors';
import { Ground } from './ground';
import { type Hit, isSamePart, type Probe } from './probe';
import { deflect, slide, TOUCH_METRES } from './sweep';
import { shareToKeep, type Takeoff } from './takeoff';
import { across, angleAround, directionOf, lengthOf, scaled, subtract, ZERO } from './vectors';
import { deflectByWalls, findFooting, followFloor, separate, stepUp, walk } from './walk';

/** A surface that faces down more squarely than this ends a jump. A steeper one turns it aside. */
const CEILING_COSINE = 0.7;

/** A surface that a character has run into, and how fast, in the character's own time. */
export interface Impact {
  readonly hit: Hit;
  readonly speed: number;
  /** The level direction in which the character pushes, if it has walked into the surface. */
  readonly push?: Vec3;
}

export interface Move {
  readonly position: Vec3;
  readonly impacts: readonly Impact[];
}

/** The length of the current tick in a body's own time. */
export type SecondsOf = (body: HavokBody, index?: number) => number;

/** What a motor needs to know of the world's steps. */
export interface Steps {
  /** The length of the current step in the world's time. */
  readonly seconds: number;
  /** How many seconds of earlier steps a body has made up for in this one, after it has hung. */
  overdueSecondsOf(body: HavokBody, index: number): number;
}

interface MotorHost {
  readonly world: World;
  readonly secondsOf: SecondsOf;
  readonly steps: Steps;
  readonly isCharacter: (body: HavokBody) => boolean;
}

/** A character's motion at one moment, without what its rules want. */
export interface Motion {
  readonly levelVelocity: Vec3;
  readonly upwardSpeed: number;
  readonly momentum: Vec3;
  readonly ground: Ground | undefined;
  readonly takeoff: Takeoff | undefined;
  readonly crushers: readonly Hit[];
}

/** Holds a character's motion, and works out its move in each tick, after the bodies have moved. */
export class Motor {
  /** The level velocity that the rules ask for. */
  wanted: Vec3 = ZERO;
  /** What walls have left of `wanted` in the latest move. */
  levelVelocity: Vec3 = ZERO;
  /** The speed along `up`. On the ground it is 0, until the rules ask for a jump. */
  upwardSpeed = 0;
  gravityFactor = 1;

  readonly #world: World;
  readonly #controller: Controller;
  readonly #secondsOf: SecondsOf;
  readonly #steps: Steps;
  readonly #isCharacter: (body: HavokBody) => boolean;
  #ground: Ground | undefined;
  /** The ground's velocity under the character. In the air it is the level part that was kept. */
  #momentum: Vec3 = ZERO;
  /** How fast the time in which `#momentum` was measured has run, against the world's. */
  #rideScale = 1;
  #takeoff: Takeoff | undefined;
  #crushers: readonly Hit[] = [];
  #impacts: Impact[] = [];
  /** How far a lift has pushed the character up in the current tick, while it was in the air. */
  #liftedMetres = 0;

  constructor({ world, secondsOf, steps, isCharacter }: MotorHost, controller: Controller) {
    this.#world = world;
    this.#controller = controller;
    this.#secondsOf = secondsOf;
    this.#steps = steps;
    this.#isCharacter = isCharacter;
  }

  /** What the character stands on. A jump that has been asked for has left the ground already. */
  get ground(): Ground | undefined {
    return this.upwardSpeed > 0 || this.#ground?.isGone ? undefined : this.#ground;
  }

  get isCrushed(): boolean {
    return this.#crushers.length > 0;
  }

  /** About how far the character's own velocity takes it in the current tick. */
  get stride(): number {
    const speed = lengthOf(addScaled(this.wanted, this.#momentum, 1)) + Math.abs(this.upwardSpeed);
    return speed * this.#seconds;
  }

  /** The velocity at which the ground is expected to carry the character in the next tick. */
  get carriage(): Vec3 {
    const { up } = this.#controller;
    if (!this.#ground) return ZERO;
    // A crate that falls may land at any time, and must not be crushed by its rider then.
    const isFalling = this.#ground.floor.isDynamic && dot(this.#momentum, up) < 0;
    return isFalling ? across(this.#momentum, up) : this.#momentum;
  }

  jump(speed: number): void {
    this.upwardSpeed = speed;
    this.#takeoff &&= { ...this.#takeoff, lift: 0 };
  }

  save(): Motion {
    const { levelVelocity, upwardSpeed } = this;
    return {
      levelVelocity,
      upwardSpeed,
      momentum: this.#momentum,
      ground: this.#ground,
      takeoff: this.#takeoff,
      crushers: this.#crushers,
    };
  }

  load({ levelVelocity, upwardSpeed, momentum, ground, takeoff, crushers }: Motion): void {
    this.levelVelocity = levelVelocity;
    this.upwardSpeed = upwardSpeed;
    this.#momentum = momentum;
    this.#ground = ground;
    this.#takeoff = takeoff;
    this.#crushers = crushers;
    (ground ?? takeoff?.ground)?.skipMove();
  }

  /** Forgets the ground and its velocity, and any crush, as after a teleport. */
  detach(): void {
    this.#ground = this.#takeoff = undefined;
    this.#momentum = ZERO;
    this.#crushers = [];
  }

  /** Keeps the character from following a body that has been teleported. */
  skipMoveOf(body: HavokBody): void {
    const ground = this.#ground ?? this.#takeoff?.ground;
    if (ground?.body === body) ground.skipMove();
  }

  beginTick(): void {
    if (this.#ground?.isGone) this.#leaveGround();
    if (this.#ground && this.#seconds > 0) this.#momentum = ZERO;
    if (this.#takeoff) this.#limitTakeoff(this.#takeoff);
  }

  /**
   * Follows the ground's move since the previous call, also while the character's own time stands
   * still. Returns the new position, and the angle by which the ground has turned.
   */
  ride(probe: Probe, from: Vec3): { position: Vec3; turn: number } {
    const { up, footOffset, keepDistance } = this.#controller;
    const ground = this.#ground;
    const ride = ground?.ride(addScaled(from, up, -footOffset - keepDistance));
    if (!ground || !ride || this.#isTeleport(ground.floor, ride.move))
      return { position: from, turn: 0 };

    const rideSeconds = this.#rideSeconds(ground.floor);
    if (this.#seconds > 0) {
      const overdueSeconds = this.#steps.overdueSecondsOf(ground.body, ground.floor.index);
      this.#momentum = addScaled(this.#momentum, ride.move, 1 / (rideSeconds + overdueSeconds));
      this.#rideScale = rideSeconds / this.#steps.seconds;
    }

    const { position } = slide(probe, from, ride.move, {
      ignores: ({ body, index }) =>
        (body === ground.body && index === ground.floor.index) || this.#isCharacter(body),
    });
    return { position, turn: angleAround(ride.turn, up) };
  }

  /** A character whose own time stands still is only shoved, and keeps its velocity. */
  step(probe: Probe, from: Vec3): Move {
    const seconds = this.#seconds;
    this.#impacts = [];
    this.#liftedMetres = 0;
    const shoved = this.isCrushed ? from : this.#giveWay(probe, from, seconds);
    let position = this.#squeeze(probe, shoved);
    if (seconds > 0 && !this.isCrushed)
      position = this.#settle(probe, this.#move(probe, position, seconds));
    return { position, impacts: this.#impacts };
  }

  get #seconds(): number {
    return this.#secondsOf(this.#controller._body);
  }

  /** By the longer of the two ticks, a ride in slow motion does not become a launch at full speed. */
  #rideSeconds({ body, index }: Hit): number {
    return Math.max(this.#seconds, this.#secondsOf(body, index));
  }

  /** Whether a dynamic floor's prestep has put it much further than its velocity explains. */
  #isTeleport({ body, index, isDynamic }: Hit, move: Vec3): boolean {
    if (!isDynamic || body.getPrestepType() !== TELEPORT) return false;
    const unexplained = addScaled(
      move,
      body.getLinearVelocity(index),
      -this.#secondsOf(body, index),
    );
    return lengthOf(unexplained) > this.#controller.footOffset;
  }

  /** Gets out of the way of the bodies that have moved into the character. */
  #giveWay(probe: Probe, from: Vec3, seconds: number): Vec3 {
    const { position, hits } = separate(probe, from);
    const isScoopedUp = (hit: Hit): boolean =>
      !hit.isStatic && hit.gap < -TOUCH_METRES && isGentle(this.#controller, hit);
    const lift = seconds > 0 && !this.#ground ? hits.find(isScoopedUp) : undefined;
    if (!lift) return position;

    // Bodies move first, so a lift also reaches a character that is about to outrun it. The lift has
    // caught the character only if its push is faster than the character rises.
    this.#liftedMetres = Math.max(0, dot(subtract(position, from), this.#controller.up));
    const pushSeconds =
      this.#rideSeconds(lift) + this.#steps.overdueSecondsOf(lift.body, lift.index);
    if (this.#liftedMetres >= this.upwardSpeed * pushSeconds) {
      this.upwardSpeed = Math.min(0, this.upwardSpeed);
    }
    return position;
  }

  /** Gets out from between bodies. A character that is still caught does not move by itself. */
  #squeeze(probe: Probe, from: Vec3): Vec3 {
    const { position, crushers } = squeeze(
      probe,
      from,
      this.#crushers,
      this.#steps.seconds,
      this.#isCharacter,
    );
    if (crushers.length > 0) {
      // A lift that has risen into its rider must not take the rider down inside it.
      const floor = this.#ground?.floor;
      if (!floor || crushers.some((hit) => isSamePart(hit, floor))) this.detach();
      this.levelVelocity = ZERO;
      this.upwardSpeed = 0;
    }
    this.#crushers = crushers;
    return position;
  }

  #move(probe: Probe, from: Vec3, seconds: number): Vec3 {
    const { up } = this.#controller;
    const gravity = this.#gravity();
    const isStanding = this.ground !== undefined && gravity >= 0;
    const start = isStanding ? findFooting(probe, from, 2 * TOUCH_METRES) : undefined;

    // On the ground, the ride has moved the character by the ground's velocity already.
    const velocity = addScaled(across(this.wanted, up), this.#momentum, this.#ground ? 0 : 1);
    const move = scaled(velocity, seconds);
    let walked = walk(probe, from, move);
    if (start) walked = stepUp(probe, start, move, walked) ?? walked;
    this.#meetWalls(walked.hits, velocity);

    const footing = isStanding ? followFloor(probe, walked.position, move) : undefined;
    if (!footing) return this.#fly(probe, walked.position, seconds, gravity);
    this.#standOn(footing.floor);
    return footing.position;
  }

  /** Restores `keepDistance` to the walls that the move has grazed. */
  #settle(probe: Probe, from: Vec3): Vec3 {
    const { position, hits } = separate(probe, from);
    const walls = hits.filter((hit) => !isFloor(probe, hit, position));
    this.levelVelocity = deflectByWalls(this.levelVelocity, walls, this.#controller.up);
    return position;
  }

  #meetWalls(walls: readonly Hit[], velocity: Vec3): void {
    const { up } = this.#controller;
    const fixed = walls.filter(({ isDynamic }) => !isDynamic);
    this.levelVelocity = deflectByWalls(across(this.wanted, up), fixed, up);
    if (!this.#ground) this.#momentum = deflectByWalls(this.#momentum, walls, up);

    for (const hit of walls) {
      const push = directionOf(across(scaled(hit.normal, -1), up));
      if (!push) continue;
      // A dynamic body's velocity includes that of the platform which carries them both.
      const carried = hit.isDynamic && this.#ground ? dot(this.#momentum, push) : 0;
      this.#impacts.push({ hit, push, speed: Math.max(0, dot(velocity, push)) + carried });
      if (!hit.isDynamic) continue;
      // Behind a crate, the character is as fast as the crate.
      const retreat = Math.max(0, dot(hit.body.getLinearVelocity(hit.index), push) - carried);
      const excess = Math.max(0, dot(this.levelVelocity, push) - retreat);
      this.levelVelocity = addScaled(this.levelVelocity, push, -excess);
    }
  }

  /** Rises or falls. The mean of the speeds before and after gives one arc at any length of tick. */
  #fly(probe: Probe, from: Vec3, seconds: number, gravity: number): Vec3 {
    const { up } = this.#controller;
    const freeRise = (this.upwardSpeed - (gravity * seconds) / 2) * seconds;
    // A lift's push has made a part of the rise already.
    const rise = freeRise > 0 ? Math.max(0, freeRise - this.#liftedMetres) : freeRise;
    this.upwardSpeed -= gravity * seconds;

    const move = scaled(up, rise);
    let stopper: Hit | undefined;
    const { position, hits } = slide(probe, from, move, {
      stops: (hit, at) => {
        const stops = rise > 0 ? dot(hit.normal, up) < -CEILING_COSINE : isFloor(probe, hit, at);
        if (stops) stopper = hit;
        return stops;
      },
    });
    // Steep faces that meet in a groove hold the character as a floor or a ceiling does.
    const normals = hits.map(({ normal }) => normal);
    if (lengthOf(deflect(move, normals)) < 0.01 * Math.abs(rise)) stopper ??= hits.at(-1);

    const speed = Math.abs(this.upwardSpeed);
    if (stopper) this.#impacts.push({ hit: stopper, speed });
    if (stopper && rise < 0) this.#standOn(stopper);
    else {
      this.#leaveGround();
      if (stopper) this.upwardSpeed = Math.min(0, this.upwardSpeed);
    }
    return position;
  }

  #standOn(floor: Hit): void {
    if (!this.#ground) this.#momentum = ZERO;
    this.#ground = new Ground(this.#world, floor);
    this.#takeoff = undefined;
    this.upwardSpeed = 0;
  }

  /** The character keeps the ground's velocity, so it comes down where it jumped off a platform. */
  #leaveGround(): void {
    const ground = this.#ground;
    if (!ground) return;
    const { up } = this.#controller;
    const lift = Math.max(0, dot(this.#momentum, up));
    const ownSpeed = lengthOf(this.#momentum);
    if (this.#rideScale < 1 && ownSpeed > 0) {
      this.#takeoff = { ground, worldSpeed: ownSpeed * this.#rideScale, ownSpeed, lift };
    }
    this.#ground = undefined;
    this.upwardSpeed += lift;
    this.#momentum = across(this.#momentum, up);
  }

  /** Keeps a character whose time speeds up in the air from outrunning the platform that it has left. */
  #limitTakeoff(takeoff: Takeoff): void {
    const { seconds } = this.#steps;
    const share = shareToKeep(takeoff, this.#seconds / seconds, seconds);
    if (share === 1) return;
    // Gravity may have used up some of the lift.
    const lift = Math.min(takeoff.lift, Math.max(0, this.upwardSpeed));
    this.upwardSpeed -= lift * (1 - share);
    this.#momentum = scaled(this.#momentum, share);
    this.#takeoff = { ...takeoff, ownSpeed: takeoff.ownSpeed * share, lift: lift * share };
  }

  /** The character's acceleration against `up`. */
  #gravity(): number {
    return gravityOn(this.#controller) * this.gravityFactor;
  }
}

/** The strength of the scene's gravity where the character is. */
export function gravityOn({ _body: body }: Controller): number {
  const [x, y, z] = body._pluginData!.worldRegion.gravity;
  return lengthOf({ x, y, z });
}
