import type { Observable } from 'rxjs';
import type { TimeSource } from '../../loop/core';
import type { Random } from '../../math/random';
import type { Hit, Ray } from '../entities';
import type { GameEvent, UndeclaredEvent } from './game-event';
import type { Command, CommandOfType } from './game-types';
import type { CommandParsers } from './parser';
import type { Seat } from './seat';

/**
 * What `rules` and `seatRules` are given: the match's time, and the way to its state, input and
 * events. A match has ticks, timers and child timelines, but no frames.
 *
 * Read `state` and `random`, and call `emit` and `raycast`, in a callback such as `map` or `tap`.
 * The body of the rules runs again on each load, so it may only build pipelines.
 */
export interface Game<
  State = unknown,
  Input = unknown,
  Event extends GameEvent = UndeclaredEvent,
  Shared = unknown,
  Commands extends CommandParsers = CommandParsers,
  ProfileData = unknown,
> extends TimeSource {
  /** The state that `create` made. Change it in place. */
  readonly state: State;
  /** What the definition's `shared` returned: the pieces that `rules` and `seatRules` both use. */
  readonly shared: Shared;
  /** A seat's input, once in each tick, in the 'input' phase. An empty seat has the neutral input. */
  input$(this: void, seat: number): Observable<Input>;
  /** A seat, with its status, `connected` and `profile`, once in each tick, in the 'input' phase. */
  seat$(this: void, seat: number): Observable<Seat<Input, ProfileData>>;
  /**
   * Each command of a type, in its tick's 'input' phase. With `seat`, only that player's. Commands of
   * several types keep their order within a tick only if one stream lists those types.
   */
  command$<Type extends keyof Commands & string>(
    this: void,
    type: Type | readonly Type[],
    seat?: number,
  ): Observable<CommandOfType<Commands, Type>>;
  /** Tells the sender of one of this tick's commands why the rules did not carry it out. */
  refuse(this: void, command: Command, reason: string): void;
  /** False only while a client of `predict` predicts. */
  readonly isAuthority: boolean;
  /** The seeded generator, which is saved with the state. */
  readonly random: Random;
  /** Reports an event of this tick to the outside. */
  emit(this: void, event: Event & Pick<GameEvent, 'owner' | 'audience'>): void;
  /** The nearest of the `entities` on a ray, as they stood before this tick or as a seat saw them. */
  raycast(this: void, ray: Ray): Hit | undefined;
}
