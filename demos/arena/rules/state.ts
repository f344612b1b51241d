// What goes into a tick, what lasts from one to the next, and what comes out.
import type { Fixed, FixedVec3, Vec3 } from 'tickstream/math';
import { field, type GameEvent, inputLayout, type InputOf } from 'tickstream/sim';

/** 22 bits, in three bytes. The stick's y is the arena's z, and `aim` turns from x towards z. */
export const input = inputLayout({
  move: field.direction(),
  aim: field.angle(),
  jump: field.pressed(),
  fire: field.held(),
});

export type Input = InputOf<typeof input>;

/** Plain data, so it is saved, hashed and sent with no code of ours. Timers count ticks. */
export interface State {
  /** A server's `view` may leave some out, so a player is found by `seat`, never by index. */
  players: Player[];
  round: number;
}

export interface Player {
  readonly seat: number;
  isBot: boolean;
  /** Where the feet are. */
  position: FixedVec3;
  /** In units a tick. */
  velocity: FixedVec3;
  aim: Fixed;
  /** 0 while dead. */
  health: number;
  respawnIn: number;
  cooldown: number;
  /** Kills in this round. */
  score: number;
  /** These two only go up, which makes them keys for events. */
  shots: number;
  deaths: number;
  plan: Plan;
}

/** What the seat's bot has in mind. Kept anywhere else, it would not be rewound. */
export interface Plan {
  ticksLeft: number;
  goal: FixedVec3;
  /** How far off it aims, in radians. */
  error: Fixed;
}

/** No key holds a tick: a shot that a correction moves is the same shot, and is shown once. */
export type ArenaEvent = GameEvent & { readonly seat: number } & (
    | { readonly type: 'shot'; readonly from: Vec3; readonly to: Vec3 }
    | { readonly type: 'hit' | 'death'; readonly by: number; readonly at: Vec3 }
    | { readonly type: 'spawn'; readonly at: Vec3 }
    | { readonly type: 'win' }
  );

export const SEATS = 4;
export const FULL_HEALTH = 4;

export const isAlive = (player: Player): boolean => player.health > 0;
