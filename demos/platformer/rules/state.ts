// What the rules of a course share, and the events by which they tell each other and the view.
import type { PhysicsBody, Scene, TransformNode } from 'babylonjs';
import type { Bus, Cooldown, Rewind, Timeline, Zones } from 'tickstream';
import type { Character, Physics } from 'tickstream/babylon';
import type { Vec3 } from 'tickstream/math';
import type { Player } from '../controls';
import type { Swing } from './moves';

export interface Level {
  readonly time: Timeline;
  readonly scene: Scene;
  readonly zones: Zones;
  readonly physics: Physics<PhysicsBody>;
  readonly rewind: Rewind;
  readonly events: Bus<Events>;
  readonly heroes: Hero[];
  /** The nodes of the bodies that exist. The view gives each a model, by its name. */
  readonly nodes: Set<TransformNode>;
}

export interface Hero {
  readonly player: Player;
  readonly node: TransformNode;
  readonly character: Character<PhysicsBody>;
  /** The hero's own time, which is slower in the slow zone. */
  readonly time: Timeline;
  /** Runs after a hurt. The hero cannot be hurt again until it is ready. */
  readonly recovery: Cooldown;
  hearts: number;
  /** The velocity along the ground at which the hero tries to go. */
  drive: Vec3;
  isDashing: boolean;
  swing: Swing | null;
}

export interface Boss {
  readonly node: TransformNode;
  /** The bell can be hit only while it is dazed. */
  mood: 'asleep' | 'angry' | 'dazed' | 'beaten';
  health: number;
}

export interface Events {
  /** A mallet has come down at a point. */
  strike: { at: Vec3; facing: number; power: number };
  /** That strike has met a crate or the boss. */
  hit: { at: Vec3; power: number };
  /** Something harmful has touched a hero, who may or may not be hurt by it. */
  blow: { to: Hero; from: Vec3 };
  hurt: Hero;
  knockedOut: Hero;
  /** A spot on the floor will be struck, by the boss or by a chime, after `duration`. */
  warning: { of: 'slam' | 'chime'; at: Vec3; radius: number; duration: number };
  slam: Vec3;
  checkpoint: Vec3;
  won: void;
}
