import { Observable, Subscriber } from 'rxjs';
import { runAsHost } from '../../internal/cells';
import { isPlainArray, isPlainObject } from '../../internal/data';
import { ReentrancyQueue, throwUnhandled } from '../../internal/emitter';
import { fail } from '../../internal/validate';
import { TickGroup } from '../../loop/core';
import { LoopObservers, tickSlot } from '../../loop/schedule';
import {
  type Context,
  type GameEvent,
  hasStep,
  hasView,
  type Seat,
  type ValidatedSimulation,
} from '../definition';
import type { CellList } from './cell-list';
import { CellTree, type TreeCell } from './cell-tree';
import { loadValue, partTestOf, saveValue } from './cell-values';
import { followForecast } from './forecast';
import { GameHandle, type Turn } from './game-handle';
import { RulesTimeline } from './rules-timeline';
import { saveCells } from './save-cells';
import type { SavedRules, SavedTimelineEntry } from './saved-rules';
import { renumberListeners, SeatView } from './seat-view';
import { trapSubjects, trapWallTimers } from './traps';

/** A run that nobody saves is saved this often anyway, which refuses what its cells must not keep. */
const MAX_UNCHECKED_TICKS = 64;

/** Whether a game has any pipelines. A game with only a `step` needs no `RulesRunner`. */
export function hasRules(game: ValidatedSimulation): boolean {
  return !!(game.rules ?? game.seatRules ?? game.shared);
}

/**
 * The running pipelines of one match. A load makes a new runner and drops the old one, so a load
 * that fails leaves the match as it was.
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
  /** The states since the latest save. Each tick has a copy, and a cell may keep a part of any. */
  readonly #uncheckedStates: State[] = [];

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
    const release = trapSubjects();
    try {
      this.#run({ state, seats: [], context }, () => {
        this.#shared = this.#openShared();
        this.#rules = this.#openRules();
      });
    } finally {
      release();
    }
    this.#uncheckedStates.push(state);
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
    if (this.#uncheckedStates.push(state, turn.state) >= 2 * MAX_UNCHECKED_TICKS)
      this.save(turn.state);
    return turn.state;
  }

  /** @param state - The game's current state, of which no cell may keep a part. */
  save(state: State): SavedRules {
    const isOfState = partTestOf([state, ...this.#uncheckedStates.splice(0)]);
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
    const release = trapWallTimers();
    try {
      throwUnhandled(() => runAsHost(tree, action));
    } catch (error) {
      tree.fail(error);
    }
    release();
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
    const shared = this.#definition.shared?.(this.#game);
    // A piece that one scope added would be missing wherever that scope does not run.
    this.#game.shared =
      isPlainObject(shared) || isPlainArray(shared) ? Object.freeze(shared) : shared;
  }

  #openShared(saved?: CellList): TreeCell {
    return this.#tree.openRoot('shared', () => this.#makeShared(), saved);
  }

  #openRules(saved?: CellList): TreeCell {
    return this.#tree.openRoot('rules', () => this.#definition.rules?.(this.#game), saved);
  }

  #openSeat(seat: number, saved?: CellList): TreeCell {
    const game = hasView(this.#definition)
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
      if (forecast) node.runEffect(followForecast(forecast), new Subscriber());
      nodes.push(node);
    }
  }
}

function saveTimeline(node: RulesTimeline, parent: number): unknown {
  const entry: SavedTimelineEntry = [parent, node.name, node.save()];
  return saveValue(entry, () => false);
}
