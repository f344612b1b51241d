import { Observable, map as stockMap } from 'rxjs';
import { requireCallback, runAsHost } from '../../internal/cells';
import { isPlainObject } from '../../internal/data';
import { ReentrancyQueue, throwUnhandled } from '../../internal/emitter';
import { fail } from '../../internal/validate';
import { nodeOf, TickGroup, type Timeline, TimeSourceHandle } from '../../loop/core';
import { LoopObservers, tickSlot } from '../../loop/schedule';
import type { Random } from '../../math/random';
import {
  type Context,
  type Game,
  type GameEvent,
  hasStep,
  requireSeat,
  type Seat,
  type ValidatedSimulation,
} from '../definition';
import type { Hit, Ray } from '../entities';
import { type CellList, isCellList } from './cell-list';
import { CellTree, saveCells, type TreeCell } from './cell-tree';
import { loadValue, saveValue } from './cell-values';
import { followForecast, type Forecast } from './forecast';
import { RulesTimeline, type SavedTimeline } from './rules-timeline';
import { renumberListeners, SeatView } from './seat-view';

/** Everything that a match's pipelines hold between two ticks, as plain data. Never changed. */
export interface SavedRules {
  readonly nextOrder: number;
  /** The live timelines, parents first. */
  readonly timelines: readonly unknown[];
  /** The cells of the definition's `shared` and `rules`. Null for what is not to run. */
  readonly shared: CellList | null;
  readonly rules: CellList | null;
  /** The cells of `seatRules`, by seat. Null for a seat whose rules are not to run. */
  readonly seats: readonly (CellList | null)[];
  /** The events that the rules emitted at tick 0, which are reported with tick 1. */
  readonly earlyEvents: unknown;
  /** Only in what `saveSeat` gives: by timeline, what the effects will do whose cells are left out. */
  readonly forecasts?: readonly (Forecast | null)[];
}

export type SavedTimelineEntry = [parent: number, name: string, timeline: SavedTimeline];

/** What the rules work on during one tick, or while they start. */
interface Turn<State> {
  state: State;
  readonly seats: readonly Seat<unknown>[];
  readonly context: Context;
}

/** Whether a game has any pipelines. A game with only a `step` needs no `RulesRunner`. */
export function hasRules(game: ValidatedSimulation): boolean {
  return !!(game.rules ?? game.seatRules ?? game.shared);
}

/**
 * The running pipelines of one match. A load makes a new runner and drops the old one, so a load that
 * fails leaves the match as it was.
 */
export class RulesRunner<State = unknown> {
  readonly #definition: ValidatedSimulation<State>;
  readonly #tree = new CellTree();
  readonly #root: RulesTimeline;
  readonly #game: GameHandle<State>;
  #shared: TreeCell | undefined;
  #rules: TreeCell | undefined;
  readonly #seats: (TreeCell | undefined)[];
  /** By seat, for a game with a `view`. */
  readonly #seatViews: (SeatView | undefined)[] = [];
  #earlyEvents: GameEvent[] = [];

  /** @param observers - Hear of each slot that runs inside the rules. */
  constructor(definition: ValidatedSimulation<State>, observers: LoopObservers) {
    this.#definition = definition;
    this.#root = new RulesTimeline(
      'game',
      new TickGroup(observers, new ReentrancyQueue(), this.#tree),
    );
    this.#game = new GameHandle(this.#root, definition);
    this.#seats = Array.from({ length: definition.seats }, () => undefined);
    if (hasStep(definition)) this.#addStep();
  }

  /**
   * Subscribes the rules at tick 0.
   *
   * @param events - Where the context puts the events that are emitted.
   */
  start(state: State, context: Context, events: GameEvent[]): void {
    this.#earlyEvents = events;
    this.#run({ state, seats: [], context }, () => {
      this.#shared = this.#openShared();
      this.#rules = this.#openRules();
    });
  }

  /**
   * Rebuilds the rules as they were saved, in place of `start`.
   *
   * @param onUse - Hears of the timelines that are used by any scope but `shared`.
   */
  load(saved: SavedRules, onUse?: (timeline: RulesTimeline) => void): void {
    const tree = this.#tree;
    tree.nextOrder = saved.nextOrder;
    this.#earlyEvents = loadValue(saved.earlyEvents) as GameEvent[];
    this.#loadTimelines(saved);
    this.#run(undefined, () =>
      tree.load(() => {
        if (saved.shared) this.#shared = this.#openShared(saved.shared);
        else tree.runInert(() => this.#makeShared());
        this.#root.onUse = onUse;
        if (saved.rules) this.#rules = this.#openRules(saved.rules);
        saved.seats.forEach((cells, seat) => {
          if (cells) this.#seats[seat] = this.#openSeat(seat, cells);
        });
      }),
    );
    this.#root.onUse = undefined;
  }

  /** Runs one tick, and returns the next state. */
  advance(state: State, seats: readonly Seat<unknown>[], context: Context): State {
    const turn = { state, seats, context };
    const root = this.#root;
    if (this.#earlyEvents.length)
      for (const event of this.#earlyEvents.splice(0)) context.emit(event);
    this.#run(turn, () => {
      for (let seat = 0; seat < seats.length; seat++) {
        const { status } = seats[seat]!;
        if (status === 'joined') this.#seats[seat] = this.#openSeat(seat);
        else if (status === 'left') this.#closeSeat(seat);
      }
      const step = 1000 / this.#definition.hz;
      root.counter.step(step, context.tick * step);
      root.group.runTick(root);
    });
    return turn.state;
  }

  /** @param state - The game's current state, of which no cell may keep a part. */
  save(state: State): SavedRules {
    const isOfState = partTestOf(state);
    const cellsOf = (root: TreeCell | undefined): CellList | null =>
      root ? saveCells(root, isOfState) : null;
    return {
      nextOrder: this.#tree.nextOrder,
      timelines: this.#saveTimelines(),
      shared: cellsOf(this.#shared),
      rules: cellsOf(this.#rules),
      seats: this.#seats.map(cellsOf),
      earlyEvents: saveValue(this.#earlyEvents, () => false),
    };
  }

  /**
   * Cuts the rules down to what one player of a game with a `view` may know. See seat-view.ts.
   *
   * @param whole - What `save` gave for this tick.
   */
  saveSeat(whole: SavedRules, seat: number): SavedRules {
    const only = (cells: CellList | null): Pick<SavedRules, 'shared' | 'rules' | 'seats'> => ({
      shared: null,
      rules: null,
      seats: whole.seats.map((_, each) => (each === seat ? cells : null)),
    });
    const replica = new RulesRunner(this.#definition, new LoopObservers());
    const used = new Set<RulesTimeline>();
    replica.load({ ...whole, ...only(whole.seats[seat]!) }, (timeline) => used.add(timeline));

    const view = this.#seatViews[seat]!;
    view.noteTwins(this.#root, used);
    const visible = view.timelines(
      this.#root,
      replica.#root,
      this.#seats[seat]!,
      this.#definition.hz,
    );
    for (const twin of [...used, ...visible.map(({ twin }) => twin)]) twin.timers.forgetHistory();
    const { cells, count } = renumberListeners(saveCells(replica.#seats[seat]!, () => false));
    return {
      nextOrder: count,
      timelines: visible.map(({ parent, twin }) => saveTimeline(twin, parent)),
      ...only(cells),
      earlyEvents: saveValue([], () => false),
      forecasts: visible.map(({ forecast }) => forecast),
    };
  }

  /** Runs the rules' code. Throws the first mistake in it, or an error that no pipeline handled. */
  #run(turn: Turn<State> | undefined, action: () => void): void {
    const tree = this.#tree;
    this.#game.enter(turn);
    try {
      throwUnhandled(() => runAsHost(tree, action));
    } catch (error) {
      tree.fail(error);
    }
    this.#game.enter(undefined);
    const { failure } = tree;
    tree.failure = undefined;
    if (failure) throw failure.error;
    // The save throws, with the names of the operator and the system.
    if (turn && tree.newBranches.size && tree.hasUnsavableBranch(partTestOf(turn.state)))
      this.save(turn.state);
  }

  #addStep(): void {
    const definition = this.#definition;
    const { group, tickChannel } = this.#root;
    // The step keeps nothing between ticks, so it joins the schedule without a cell.
    new Observable((subscriber) => {
      group.schedule.add(tickSlot('step', { phase: 'physics' }), tickChannel, subscriber);
    }).subscribe(() => {
      const turn = this.#game.turn;
      const next = definition.step(turn.state, turn.seats, turn.context);
      turn.state = next !== undefined ? next : fail('step', 'the result', 'a state', next);
    });
  }

  #makeShared(): void {
    this.#game.shared = this.#definition.shared?.(this.#game);
  }

  #openShared(saved?: CellList): TreeCell {
    return this.#tree.openRoot('shared', () => this.#makeShared(), saved);
  }

  #openRules(saved?: CellList): TreeCell {
    return this.#tree.openRoot('rules', () => this.#definition.rules?.(this.#game), saved);
  }

  #openSeat(seat: number, saved?: CellList): TreeCell {
    const game = this.#definition.view
      ? this.#game.watchedBy((this.#seatViews[seat] = new SeatView()))
      : this.#game;
    return this.#tree.openRoot(
      `seatRules(${seat})`,
      () => this.#definition.seatRules?.(game, seat),
      saved,
    );
  }

  #closeSeat(seat: number): void {
    this.#seats[seat]?.subscription.unsubscribe();
    this.#seats[seat] = undefined;
  }

  #saveTimelines(): unknown[] {
    const saved: unknown[] = [];
    const write = (node: RulesTimeline, parent: number): void => {
      const index = saved.push(saveTimeline(node, parent)) - 1;
      for (const child of node.children) write(child, index);
    };
    write(this.#root, -1);
    return saved;
  }

  #loadTimelines({ timelines, forecasts }: SavedRules): void {
    const nodes: RulesTimeline[] = [];
    for (const entry of timelines) {
      const [parent, name, timeline] = loadValue(entry) as SavedTimelineEntry;
      const node = nodes[parent]?.child(name) ?? this.#root;
      node.restore(timeline);
      const forecast = forecasts?.[nodes.length];
      if (forecast) node.addUnsavedEffect(followForecast(forecast));
      nodes.push(node);
    }
  }
}

function saveTimeline(node: RulesTimeline, parent: number): unknown {
  const entry: SavedTimelineEntry = [parent, node.name, node.save()];
  return saveValue(entry, () => false);
}

/** The `game` that the rules are given. */
class GameHandle<State> extends TimeSourceHandle implements Game<State> {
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

  #use(what: string): Turn<State> {
    const { host } = this.#root.group;
    requireCallback(host, what);
    return (
      this.#current.turn ??
      host!.refuse(
        `${what}: a stream emitted while the rules were being loaded. Check that every operator comes from 'tickstream/rules', not from 'rxjs'`,
      )
    );
  }
}

/** Tells whether an object is a part of a state. The state is searched only if that is asked. */
function partTestOf(state: unknown): (object: object) => boolean {
  let parts: Set<unknown> | undefined;
  return (object) => (parts ??= partsOfState(state)).has(object);
}

/** Every array and plain object in a state. */
function partsOfState(state: unknown): Set<unknown> {
  const parts = new Set([state]);
  for (const part of parts) {
    if (!Array.isArray(part) && !isPlainObject(part)) continue;
    for (const inner of Object.values(part))
      if (typeof inner === 'object' && inner) parts.add(inner);
  }
  return parts;
}

/** Checks the shape of saved rules that came from a file or another machine. */
export function readSavedRules(data: unknown, seats: number): SavedRules {
  const saved = (isPlainObject(data) ? data : {}) as Partial<SavedRules>;
  const lists = Array.isArray(saved.seats) &&
    saved.seats.length === seats && [saved.shared, saved.rules, ...saved.seats];
  const isWhole =
    Number.isSafeInteger(saved.nextOrder) &&
    Array.isArray(saved.timelines) &&
    Array.isArray(saved.earlyEvents) &&
    saved.forecasts === undefined;
  if (!isWhole || !lists || !lists.every((list) => list === null || isCellList(list))) {
    throw new TypeError('the saved rules are damaged');
  }
  return saved as SavedRules;
}
