import { map as stockMap, mergeMap as stockMergeMap, type Observable } from 'rxjs';
import { IMPORT_HINT, requireCallback } from '../../internal/cells';
import { requireOneOf } from '../../internal/validate';
import { nodeOf, type Timeline, TimeSourceHandle } from '../../loop/core';
import { tickSlot } from '../../loop/schedule';
import type { Random } from '../../math/random';
import {
  type Command,
  type CommandOfType,
  type CommandParsers,
  type Context,
  type Game,
  type GameEvent,
  requireSeat,
  type Seat,
  type ValidatedSimulation,
} from '../definition';
import type { Hit, Ray } from '../entities';
import type { RulesTimeline } from './rules-timeline';
import type { SeatView } from './seat-view';

/** What the rules work on during one tick, or while they start. */
export interface Turn<State> {
  state: State;
  readonly seats: readonly Seat<unknown>[];
  readonly context: Context;
}

/** The `game` that the rules are given. */
export class GameHandle<State> extends TimeSourceHandle implements Game<State> {
  shared: unknown;
  readonly #root: RulesTimeline;
  readonly #definition: ValidatedSimulation<State>;
  /** All of a match's handles share this record. */
  #current: { turn: Turn<State> | undefined } = { turn: undefined };
  #seatView: SeatView | undefined;

  constructor(root: RulesTimeline, definition: ValidatedSimulation<State>) {
    super(root);
    this.#root = root;
    this.#definition = definition;
  }

  get turn(): Turn<State> {
    return this.#current.turn!;
  }

  enter(turn: Turn<State> | undefined): void {
    this.#current.turn = turn;
  }

  /** Another handle to the same game, which tells `view` of each timeline that is got through it. */
  watchedBy(view: SeatView): GameHandle<State> {
    const game = new GameHandle(this.#root, this.#definition);
    game.#current = this.#current;
    game.#seatView = view;
    game.shared = view.watch(this.shared);
    return game;
  }

  override timeline(name: string): Timeline {
    const timeline = super.timeline(name);
    this.#seatView?.noteUse(nodeOf(timeline) as RulesTimeline);
    return timeline;
  }

  get state(): State {
    return this.#use('game.state').state;
  }

  get random(): Random {
    return this.#use('game.random').context.random;
  }

  readonly emit = (event: GameEvent): void => this.#use('game.emit').context.emit(event);

  readonly raycast = (ray: Ray): Hit | undefined => this.#use('game.raycast').context.raycast(ray);

  readonly input$ = (seat: number): Observable<unknown> => {
    requireSeat('game.input$', this.#definition, seat);
    const ticks = this.#root.ticks(tickSlot('input$', { phase: 'input' }));
    return ticks.pipe(stockMap(() => this.turn.seats[seat]!.input));
  };

  readonly seat$ = (seat: number): Observable<Seat<unknown>> => {
    requireSeat('game.seat$', this.#definition, seat);
    const ticks = this.#root.ticks(tickSlot('seat$', { phase: 'input' }));
    return ticks.pipe(
      stockMap(() => {
        // A cell may keep the seat, and would lose a `connected` that is not enumerable.
        const current = this.turn.seats[seat]!;
        return { ...current, connected: current.connected };
      }),
    );
  };

  readonly command$ = <Type extends string>(
    type: Type | readonly Type[],
    seat?: number,
  ): Observable<CommandOfType<CommandParsers, Type>> => {
    const types: readonly string[] = [type].flat() as string[];
    for (const each of types)
      requireOneOf('game.command$', 'type', each, Object.keys(this.#definition.commands ?? {}));
    if (seat !== undefined) requireSeat('game.command$', this.#definition, seat);
    const isWanted = (command: Command): command is CommandOfType<CommandParsers, Type> =>
      types.includes(command.type) && (seat === undefined || command.seat === seat);
    const ticks = this.#root.ticks(tickSlot('command$', { phase: 'input' }));
    return ticks.pipe(stockMergeMap(() => this.turn.context.commands.filter(isWanted)));
  };

  readonly refuse = (command: Command, reason: string): void =>
    this.#use('game.refuse').context.refuse(command, reason);

  get isAuthority(): boolean {
    return this.#use('game.isAuthority').context.isAuthority;
  }

  #use(what: string): Turn<State> {
    const { host } = this.#root.group;
    requireCallback(host, what);
    return (
      this.#current.turn ??
      host!.refuse(`${what}: a stream emitted while the rules were being loaded. ${IMPORT_HINT}`)
    );
  }
}
