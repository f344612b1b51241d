// What the things in the arena are made of. Each one's rules are in the file of its name.
import type { Body, Point } from './plane';

/** What a player asks of a ship in one tick. `x` and `y` are the stick. */
export interface Input extends Point {
  readonly fire: boolean;
  readonly nova: boolean;
}

export interface Player extends Body {
  readonly seat: number;
  readonly lives: number;
  /** Seconds for which nothing can hurt it. */
  readonly shield: number;
}

export interface Shot extends Body {
  readonly id: number;
  readonly from: Point;
}

export interface Gem extends Body {
  readonly id: number;
  /** Seconds until it is gone. */
  readonly life: number;
}

export type Kind = 'drone' | 'dart' | 'brute';

export interface Spawn {
  readonly kind: Kind;
  readonly at: Point;
}

export interface Enemy extends Spawn, Body {
  readonly id: number;
  readonly health: number;
  /** Seconds until it has arrived. Until then it neither moves, hurts nor can be hit. */
  readonly arriving: number;
}
