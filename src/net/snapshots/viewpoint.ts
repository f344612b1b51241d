import { type Command, hasView } from '../../sim/definition';
import type { Entity } from '../../sim/entities';
import type { Lag } from '../../sim/input';
import { markItems, partialState, type Selection } from '../../sim/replication';
import type { SavedRules } from '../../sim/rules';
import type { SimulationRunner } from '../../sim/runner';
import { ClientSnapshot, type ViewExtras, withRest } from './client-snapshot';
import type { JumpWatch } from './jump-watch';
import { type OwnCommands, withoutPrivateCells } from './private-cells';
import { ReturnTracker } from './return-tracker';
import { awaySeats, type RevealedInputs, revealInputs } from './revealed-inputs';
import type { RoomItems } from './room-items';
import { packRules } from './rules-data';

/** Who looks at a game: the player in a seat, or a spectator, who may follow a seat. */
export type Viewer = number | { readonly followed: number | null };

/** One tick's state as a viewpoint sees it. The snapshot is made only if it is to be sent. */
interface VisibleState {
  readonly tick: number;
  /** Borrowed from the runner, until its next step. */
  readonly state: unknown;
  /** Undefined for a game without `replicate`. */
  readonly selection?: Selection;
  /** Kept only for `revealInput`. With `replicate`, they are listed when that needs them. */
  readonly entities?: readonly Entity[] | undefined;
  rules?: SavedRules | undefined;
  /** The snapshot with no private cell, and the seats for whose commands it left a cell out. */
  snapshot?: ClientSnapshot;
  senders?: Set<number | null>;
}

/**
 * Follows a game as one viewer may see it, or as all may if the game has no view. It reports the
 * returns of only those entities that the viewer sees, and so gives away nothing that is hidden.
 */
export class Viewpoint {
  readonly #returnTracker: ReturnTracker;
  #visible: VisibleState | undefined;

  /** @param roomItems - Undefined for a game without `replicate`. */
  constructor(
    private readonly runner: SimulationRunner,
    private readonly viewer: Viewer,
    private readonly revealRandom: boolean,
    private readonly roomItems?: RoomItems,
  ) {
    this.#returnTracker = new ReturnTracker(runner.game.hz);
  }

  /**
   * Looks at the view only if an entity in it has jumped or left, and for a jump at the tick before
   * too. With this in every tick, `observeTick` is needed only in those of snapshots.
   */
  observeJumps(watch: JumpWatch): void {
    const { game, tick } = this.runner;
    const tracker = this.#returnTracker;
    const hasJump = tracker.hasAnyOf(watch.jumped);
    if (hasJump && this.#visible!.tick < tick - 1)
      tracker.add(tick - 1, game.entities!(this.#viewOf(watch.previousState)));
    if (hasJump || tracker.hasAnyOf(watch.left)) this.#visibleState();
  }

  /** Notes which entities have come and gone. Call it in every tick. */
  observeTick(): void {
    if (this.roomItems) this.roomItems.observeTick();
    else if (this.runner.game.entities) this.#visibleState();
  }

  /**
   * Returns the snapshot of the runner's present tick.
   *
   * @param recipient - The commands of the player that the snapshot is for, which the cells may keep.
   */
  snapshot(recipient?: OwnCommands): ClientSnapshot {
    const visible = this.#visibleState();
    visible.snapshot ??= this.#write(visible);
    // Every player of whom no command was withheld shares one snapshot, and so its deltas.
    if (!recipient || !visible.senders?.has(recipient.seat)) return visible.snapshot;
    const { tick, data, selection } = visible.snapshot;
    const [state, seated, random, extras] = data;
    const rules = this.#packRules(visible, (command) => recipient.has(command));
    const rest = { ...(extras as ViewExtras), rules };
    return new ClientSnapshot(tick, [state, seated, random, rest], selection);
  }

  /** Returns the lag with which to cast the seat's rays: see `ReturnTracker.narrowLag`. */
  narrowLag(lag: Lag): Lag {
    return this.#returnTracker.narrowLag(lag);
  }

  #packRules(visible: VisibleState, mayShow: (command: Command) => boolean): unknown {
    const { runner, viewer } = this;
    if (typeof viewer !== 'number') return undefined;
    const saved = (visible.rules ??= runner.saveRulesFor(viewer));
    if (!saved) return undefined;
    return packRules(withoutPrivateCells(saved, runner.game, mayShow), runner.tick, runner.game.hz);
  }

  #write(visible: VisibleState): ClientSnapshot {
    const { runner, viewer } = this;
    const { store, meta } = runner;
    const { selection } = visible;
    // A spectator predicts nothing, and so needs no generator, no rules and no inputs.
    const isPlayer = typeof viewer === 'number';
    const random = isPlayer && this.revealRandom ? meta.random : null;
    const state = selection ? selection.rest : store.toSent(visible.state);
    const { returns } = this.#returnTracker;
    const rules = this.#packRules(visible, ({ seat }) => {
      (visible.senders ??= new Set()).add(seat);
      return false;
    });
    const inputs = isPlayer ? this.#revealedInputs(visible) : undefined;
    const away = isPlayer ? awaySeats(runner.latestInput) : undefined;
    const data = withRest([state, meta.seated, random], { returns, rules, inputs, away });
    return new ClientSnapshot(meta.tick, data, selection);
  }

  #visibleState(): VisibleState {
    const { game, tick, store } = this.runner;
    if (this.#visible?.tick === tick) return this.#visible;
    const state = this.#viewOf(store.peek());
    if (this.roomItems) return (this.#visible = this.#select(this.roomItems, state));
    const entities = game.entities?.(state) ?? [];
    this.#returnTracker.add(tick, entities);
    return (this.#visible = { tick, state, entities: game.revealInput && entities });
  }

  #select(roomItems: RoomItems, state: unknown): VisibleState {
    const { runner, viewer } = this;
    const { tick } = runner;
    const before = this.#visible;
    const isPlayer = typeof viewer === 'number';
    const seat = isPlayer ? viewer : (viewer.followed ?? undefined);
    const selection = roomItems.select(state, { seat, isPlayer }, before?.selection);
    // What an item did before it came into sight is none of the viewer's business.
    this.#returnTracker.adopt(roomItems.returnTracker, tick, before?.tick ?? tick, () =>
      this.#entitiesOf(state, itemsInBoth(before!.selection!, selection)),
    );
    return { tick, state, selection };
  }

  #entitiesOf(state: unknown, items: Selection['items']): readonly Entity[] {
    const { game } = this.runner;
    return game.entities?.(partialState(this.roomItems!.rules, state, items)) ?? [];
  }

  #viewOf(state: unknown): unknown {
    const { viewer } = this;
    const { call, game } = this.runner;
    if (typeof viewer === 'number') return game.view ? game.view(state, viewer) : state;
    if (game.spectatorView) return game.spectatorView(state, viewer.followed ?? undefined);
    if (hasView(game))
      throw new Error(`${call}: a game with a view needs a spectatorView to be watched`);
    return state;
  }

  /** A view hides the inputs of every player who owns no entity in it. */
  #revealedInputs(visible: VisibleState): RevealedInputs | undefined {
    const { call, game, latestInput } = this.runner;
    if (!game.revealInput || !latestInput) return undefined;
    if (!hasView(game)) return revealInputs(call, game, latestInput, () => true);
    const entities = visible.entities ?? this.#entitiesOf(visible.state, visible.selection!.items);
    const owners = new Set(entities.map(({ owner }) => owner));
    return revealInputs(
      call,
      game,
      latestInput,
      (seat) => seat !== this.viewer && owners.has(seat),
    );
  }
}

function itemsInBoth(before: Selection, now: Selection): Selection['items'] {
  return now.items.map((items, collection) => {
    const mark = markItems(before.items[collection]!);
    return items.filter(({ record }) => record.mark === mark);
  });
}
