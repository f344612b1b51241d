import type { Observable, OperatorFunction } from 'rxjs';
import type { StatePair } from '../../time/operators';
import type { GameEvent } from '../definition';
import type { Entity } from '../entities';

/** A game that runs on a loop. Its streams complete on disposal, and fail if the rules throw. */
export interface Match<State, Event extends GameEvent, Status, Stats, Data = unknown> {
  /**
   * The states, in the slot 'simulation' of the 'physics' phase. It runs while this is subscribed.
   * Unlike `status$`, it gives a new subscriber nothing until the next tick.
   */
  readonly state$: Observable<TickStates<State>>;
  /** The game's `entities` as they should be drawn, once a frame. It subscribes to `state$`. */
  readonly entities$: Observable<readonly Entity<Data>[]>;
  readonly event$: Observable<EventReport<Event>>;
  /** The status now, and each change. */
  readonly status$: Observable<Status>;
  /** Figures about the run, after each emission of `state$`. */
  readonly stats$: Observable<Stats>;
  /** Ends the run and frees its state. The loop's disposal does too. */
  dispose(): void;
}

/** A match that the local player takes part in. */
export interface Driver<
  State,
  Input,
  Event extends GameEvent,
  Status,
  Stats,
  Data = unknown,
> extends Match<State, Event, Status, Stats, Data> {
  /**
   * The player's input in, `state$` out. A tick uses the latest input, with every press that came
   * since the last step. Subscribers share the input and the run, which outlasts the input's end.
   *
   *     input        --a------b-------
   *     ticks        ----1---2---3---4
   *     match.run    ----a---a---b---b    (the state, after a step with that input)
   */
  readonly run: OperatorFunction<Input, TickStates<State>>;
}

/**
 * A game's last two states, once per loop tick; in a stall they are one and the same. They are for
 * reading. Plain data may be kept, but tables are borrowed until the next tick: see `copyState`.
 */
export interface TickStates<State> extends StatePair<State> {
  /** The simulation's own count, which `current` is the result of. */
  readonly tick: number;
}

/**
 * Under every driver, an event is reported as 'predicted' when it is first known, and later as
 * 'confirmed' or 'cancelled'. Play sounds on the first unless it is `late`, and keep score on the second.
 */
export interface EventReport<Event extends GameEvent = GameEvent> {
  readonly status: 'predicted' | 'confirmed' | 'cancelled';
  /** The tick that emitted it. */
  readonly tick: number;
  readonly event: Event;
  /**
   * Set on an old event, which comes in a batch after a reload, a stall or a seek. It still counts
   * for the score, but the moment for its sound has passed.
   */
  readonly late?: true;
  /**
   * Set on a 'cancelled' report that undoes a 'confirmed' one, after a rewind, a seek or the repair of
   * a desync. Take back what the event scored.
   */
  readonly wasConfirmed?: true;
  /**
   * Set on an event that the player's earlier page may have been told already. That happens only when
   * an authenticated user takes their seat in a room back without its token.
   */
  readonly mayRepeat?: true;
}
