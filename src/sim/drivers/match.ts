import type { Observable, OperatorFunction } from 'rxjs';
import type { StatePair } from '../../time/operators';
import type { CommandOutcome } from '../commands';
import type { DataArgument, GameEvent, GameTypes, PlayerCommandType } from '../definition';
import type { Entity } from '../entities';

/**
 * A game that runs on a loop. The match's streams complete on disposal, and fail if the rules
 * throw.
 */
export interface Match<State, Event extends GameEvent, Status, Stats, Data = unknown> {
  /**
   * The last two states, once per tick, in the slot 'simulation' of the 'physics' phase. The game
   * runs while `state$` is subscribed. Unlike `status$`, `state$` gives a new subscriber nothing
   * until the next tick.
   */
  readonly state$: Observable<TickStates<State>>;
  /**
   * The game's `entities` as they should be drawn, once per frame. Subscribing to `entities$` also
   * subscribes to `state$`.
   */
  readonly entities$: Observable<readonly Entity<Data>[]>;
  readonly event$: Observable<EventReport<Event>>;
  /** The current status, and then each change. */
  readonly status$: Observable<Status>;
  /** Statistics about the run, after each emission of `state$`. */
  readonly stats$: Observable<Stats>;
  /**
   * The result that the room was ended with, also for a late subscriber. It completes without a
   * value if the match ends in any other way, and never fails.
   */
  readonly result$: Observable<unknown>;
  /** Ends the run and frees its state. Disposing of the loop does the same. */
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
  Types extends GameTypes = GameTypes,
> extends Match<State, Event, Status, Stats, Data> {
  /**
   * Takes the player's input and emits `state$`. A tick uses the latest input, with every press
   * that came since the last step. Subscribers share the input and the run. The run continues after
   * the input ends.
   *
   *     input        --a------b-------
   *     ticks        ----1---2---3---4
   *     match.run    ----a---a---b---b    (the state, after a step with that input)
   */
  readonly run: OperatorFunction<Input, TickStates<State>>;
  /**
   * Sends a command to the rules at once, whether or not the result is subscribed. The result emits
   * one outcome, also to a late subscriber, and never fails.
   *
   * @example
   * match.send('buy', { item: 'sword' }).subscribe((outcome) => {
   *   if (outcome.status === 'refused') notice.textContent = outcome.reason;
   * });
   */
  send<Type extends PlayerCommandType<Types['commands']>>(
    type: Type,
    ...data: DataArgument<Types['commands'][Type]>
  ): Observable<CommandOutcome>;
}

/**
 * A game's last two states, for reading only. A driver emits a pair in each loop tick, and during a
 * stall `previous` is `current`. Plain data may be kept, but tables are borrowed until the next
 * tick: see `copyState`.
 */
export interface TickStates<State> extends StatePair<State> {
  /** The simulation's tick that produced `current`, which need not be the loop's tick. */
  readonly tick: number;
}

/**
 * A change in an event's status. Every driver reports an event as 'predicted' when it is first
 * known, and later as 'confirmed' or 'cancelled'. Play a sound on 'predicted', unless the report is
 * `late`. Keep score on 'confirmed'.
 */
export interface EventReport<Event extends GameEvent = GameEvent> {
  readonly status: 'predicted' | 'confirmed' | 'cancelled';
  /** The tick that emitted the event. */
  readonly tick: number;
  readonly event: Event;
  /**
   * Set on an old event, which comes in a batch after a reload, a stall or a seek. The event still
   * counts for the score, but the moment for its sound has passed.
   */
  readonly late?: true;
  /**
   * Set on a 'cancelled' report that undoes a 'confirmed' one, after a rewind, a seek or the repair
   * of a desync. Take back what the event scored.
   */
  readonly wasConfirmed?: true;
  /**
   * Set on an event that the player's earlier page may have received already. That happens only
   * when an authenticated user reclaims their seat in a room without the seat's token.
   */
  readonly mayRepeat?: true;
}
