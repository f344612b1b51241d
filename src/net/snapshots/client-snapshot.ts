import { isPlainObject } from '../../internal/data';
import { type RandomState, restoreRandom } from '../../math/random';
import type { Command, Simulation, ValidatedSimulation } from '../../sim/definition';
import type { Entity } from '../../sim/entities';
import type { Lag } from '../../sim/input';
import type { SavedRules } from '../../sim/rules';
import { RunnerSnapshot, type SimulationRunner } from '../../sim/runner';
import { diff, Encoded, malformed, readUntrusted } from '../wire';
import { type OwnCommands, withoutPrivateCells } from './private-cells';
import { readReturns, type Return, ReturnTracker } from './return-tracker';
import {
  awaySeats,
  type KnownInput,
  readKnownInputs,
  type RevealedInputs,
  revealInputs,
} from './revealed-inputs';
import { packRules, unpackRules } from './rules-data';

/**
 * A snapshot on the wire. It is a list, so that field names cost no bytes. With a fifth element,
 * `diff` would no longer take it for a tuple, so a game's rules and inputs share the fourth.
 */
type ViewData = readonly [
  state: unknown,
  seated: readonly boolean[],
  random: RandomState | null,
  rest?: readonly Return[] | ViewExtras,
];

interface ViewExtras {
  readonly returns: readonly Return[];
  readonly rules?: unknown;
  readonly inputs?: RevealedInputs | undefined;
  readonly away?: readonly number[] | undefined;
}

/** Who looks at a game: the player in a seat, or a spectator, who may follow a seat. */
export type Viewer = number | { readonly followed: number | null };

/** One tick as plain data, cut to what one seat, or every seat, may see. */
export class ClientSnapshot {
  /** Encoded deltas, keyed by their base. Seats that share a view mostly share a base too. */
  readonly #deltas = new WeakMap<ClientSnapshot, Encoded>();

  constructor(
    readonly tick: number,
    readonly data: ViewData,
  ) {}

  /** Returns the delta from an earlier snapshot. */
  deltaFrom(base: ClientSnapshot): Encoded {
    const delta = this.#deltas.get(base) ?? new Encoded(diff(base.data, this.data));
    this.#deltas.set(base, delta);
    return delta;
  }
}

/** One tick's state as a viewpoint sees it. The snapshot is made only if it is to be sent. */
interface VisibleState {
  readonly tick: number;
  readonly state: unknown;
  readonly entities: readonly Entity[];
  rules?: SavedRules | undefined;
  /** The snapshot with no private cell, and the seats for whose commands it left a cell out. */
  snapshot?: ClientSnapshot;
  senders?: Set<number | null>;
}

/**
 * Follows a game as one viewer may see it, or as all may if the game has no `view`. It looks at each
 * tick only through that view, so the returns that it reports give away nothing that is hidden.
 */
export class Viewpoint {
  readonly #returnTracker: ReturnTracker;
  #visible: VisibleState | undefined;

  constructor(
    private readonly runner: SimulationRunner,
    private readonly viewer: Viewer,
    private readonly revealRandom: boolean,
  ) {
    this.#returnTracker = new ReturnTracker(runner.game.hz);
  }

  /** Notes which entities have come and gone. Call it in every tick. */
  observeTick(): void {
    if (this.runner.game.entities) this.#visibleState();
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
    const { tick, data } = visible.snapshot;
    const [state, seated, random, extras] = data;
    const rules = this.#packRules(visible, (command) => recipient.has(command));
    return new ClientSnapshot(tick, [state, seated, random, { ...(extras as ViewExtras), rules }]);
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
    // A spectator predicts nothing, and so needs no generator, no rules and no inputs.
    const isPlayer = typeof viewer === 'number';
    const random = isPlayer && this.revealRandom ? meta.random : null;
    const data = [store.toSent(visible.state), meta.seated, random] as const;
    const { returns } = this.#returnTracker;
    const rules = this.#packRules(visible, ({ seat }) => {
      (visible.senders ??= new Set()).add(seat);
      return false;
    });
    const inputs = isPlayer ? this.#revealedInputs(visible) : undefined;
    const away = isPlayer ? awaySeats(runner.latestInput) : undefined;
    const extras = { returns, rules, inputs, away };
    return new ClientSnapshot(meta.tick, withRest(data, extras));
  }

  /** Returns the lag with which to cast the seat's rays: see `ReturnTracker.narrowLag`. */
  narrowLag(lag: Lag): Lag {
    return this.#returnTracker.narrowLag(lag);
  }

  #visibleState(): VisibleState {
    const { game, tick } = this.runner;
    if (this.#visible?.tick === tick) return this.#visible;
    const state = this.#view();
    const entities = game.entities?.(state) ?? [];
    this.#returnTracker.add(tick, entities);
    return (this.#visible = { tick, state, entities });
  }

  #view(): unknown {
    const { viewer } = this;
    const { call, game, state } = this.runner;
    if (typeof viewer === 'number') return game.view ? game.view(state, viewer) : state;
    if (game.spectatorView) return game.spectatorView(state, viewer.followed ?? undefined);
    if (game.view)
      throw new Error(`${call}: a game with a view needs a spectatorView to be watched`);
    return state;
  }

  /** A `view` hides the inputs of every player who owns no entity in it. */
  #revealedInputs({ entities }: VisibleState): RevealedInputs | undefined {
    const { call, game, latestInput } = this.runner;
    if (!game.revealInput || !latestInput) return undefined;
    if (!game.view) return revealInputs(call, game, latestInput, () => true);
    const owners = new Set(entities.map(({ owner }) => owner));
    return revealInputs(
      call,
      game,
      latestInput,
      (seat) => seat !== this.viewer && owners.has(seat),
    );
  }
}

/** A snapshot with nothing left out, for a peer that runs the whole game. `readView` reads it. */
export function wholeView(
  runner: SimulationRunner,
  { meta, saved, rules }: RunnerSnapshot,
): unknown {
  const data = [runner.store.toData(saved), meta.seated, meta.random] as const;
  return withRest(data, {
    returns: [],
    rules: rules && packRules(rules, meta.tick, runner.game.hz),
  });
}

function withRest(
  data: readonly [unknown, readonly boolean[], RandomState | null],
  { returns, ...optional }: ViewExtras,
): ViewData {
  const given = Object.entries(optional).filter(([, value]) => value);
  if (given.length) return [...data, { returns, ...Object.fromEntries(given) }];
  return returns.length ? [...data, returns] : data;
}

/** The entities that have lately come back, from a view that `readView` has accepted. */
export function returnsIn(view: unknown): readonly Return[] {
  return readReturns(fieldsOf(view).returns);
}

/** The players' latest inputs, as far as a view reveals them. */
export function inputsIn(game: ValidatedSimulation, view: unknown): readonly KnownInput[] {
  const { inputs, away } = fieldsOf(view);
  return readKnownInputs(game, inputs, away);
}

/**
 * Checks a view that came from a server, and makes it a snapshot that the runner can load. If the
 * view hides the random generator, the runner's own is kept.
 *
 * @param seat - A client's seat, or 'spectator'. A spectator's snapshot has no rules, so it can be
 * read and not loaded. Undefined for a peer, which runs the whole game.
 */
export function readView(
  runner: SimulationRunner,
  tick: number,
  data: unknown,
  seat?: number | 'spectator',
): RunnerSnapshot {
  const { state, seated, random, rules } = fieldsOf(data);
  if (!Array.isArray(seated) || seated.length !== runner.game.seats) {
    throw malformed("a snapshot does not have this game's seats");
  }
  return readUntrusted('a snapshot', () => {
    const meta = {
      tick,
      seated: seated.map(Boolean),
      random: random ? restoreRandom(random as RandomState).state : runner.meta.random,
    };
    const savedRules =
      seat === 'spectator' ? undefined : unpackRules(rules, runner.game, meta, seat);
    const saved = seat === undefined ? runner.store.fromData(state) : runner.store.fromSent(state);
    return new RunnerSnapshot(runner, meta, saved, savedRules);
  });
}

/** Names the parts of a `ViewData` that has not been checked yet. */
function fieldsOf(
  data: unknown,
): Record<'state' | 'seated' | 'random' | 'returns' | 'rules' | 'inputs' | 'away', unknown> {
  const [state, seated, random, rest]: unknown[] = Array.isArray(data) ? data : [];
  const extras: Record<string, unknown> = isPlainObject(rest) ? rest : { returns: rest };
  const { returns, rules, inputs, away } = extras;
  return { state, seated, random, returns, rules, inputs, away };
}

/**
 * Refuses a game with `save` and `load` hooks and no `sync`. What `save` returns cannot be cut into
 * views, and is too large to send many times a second.
 */
export function requirePlainState(call: string, game: Simulation<unknown, unknown>): void {
  if (!game.save || game.sync) return;
  throw new TypeError(
    `${call}: the game's state must be plain data or tables, but it has save and load hooks. ` +
      'Give it sync hooks too, which say what a server sends',
  );
}
