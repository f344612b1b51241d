import { isPlainObject } from '../../internal/data';
import { type RandomState, restoreRandom } from '../../math/random';
import type { Simulation } from '../../sim/definition';
import type { Lag } from '../../sim/input';
import { RunnerSnapshot, type SimulationRunner } from '../../sim/runner';
import type { PlainStateStore } from '../../sim/state';
import { diff, Encoded, malformed, readUntrusted } from '../wire';
import { readReturns, type Return, ReturnTracker } from './return-tracker';
import { packRules, unpackRules } from './rules-data';

/**
 * A snapshot on the wire. It is a list, so that field names cost no bytes. With a fifth element,
 * `diff` would no longer take it for a tuple, so a game's rules share the fourth.
 */
type ViewData = readonly [
  state: unknown,
  seated: readonly boolean[],
  random: RandomState | null,
  rest?: readonly Return[] | { readonly returns: readonly Return[]; readonly rules: unknown },
];

/** One tick as plain data, cut to what one seat, or every seat, may see. */
export class ClientSnapshot {
  /**
   * Encoded deltas, keyed by the tick of their base. Seats that share a view mostly share a base
   * too.
   */
  readonly #deltas = new Map<number, Encoded>();

  constructor(
    readonly tick: number,
    readonly data: ViewData,
  ) {}

  /** Returns the delta from an earlier snapshot of the same viewpoint. */
  deltaFrom(base: ClientSnapshot): Encoded {
    const delta = this.#deltas.get(base.tick) ?? new Encoded(diff(base.data, this.data));
    this.#deltas.set(base.tick, delta);
    return delta;
  }
}

/** One tick's state as a viewpoint sees it. The snapshot is made only if it is to be sent. */
interface VisibleState {
  readonly tick: number;
  readonly state: unknown;
  snapshot?: ClientSnapshot;
}

/**
 * Follows a game as one seat may see it, or as all may if the game has no `view`. It looks at each
 * tick only through that view, so the returns that it reports give away nothing that is hidden.
 */
export class Viewpoint {
  readonly #returnTracker: ReturnTracker;
  #visible: VisibleState | undefined;

  constructor(
    private readonly runner: SimulationRunner,
    private readonly seat: number,
    private readonly revealRandom: boolean,
  ) {
    this.#returnTracker = new ReturnTracker(runner.game.hz);
  }

  /** Notes which entities have come and gone. Call it in every tick. */
  observeTick(): void {
    if (this.runner.game.entities) this.#visibleState();
  }

  /** Returns the snapshot of the runner's present tick. */
  snapshot(): ClientSnapshot {
    const { game, store, meta } = this.runner;
    const visible = this.#visibleState();
    if (visible.snapshot) return visible.snapshot;
    const state = (store as PlainStateStore<unknown>).liveToData(visible.state);
    const data = [state, meta.seated, this.revealRandom ? meta.random : null] as const;
    const { returns } = this.#returnTracker;
    const saved = this.runner.saveRulesFor(this.seat);
    const rules = saved && packRules(saved, meta.tick, game.hz);
    return (visible.snapshot = new ClientSnapshot(meta.tick, withRest(data, returns, rules)));
  }

  /** Returns the lag with which to cast the seat's rays: see `ReturnTracker.narrowLag`. */
  narrowLag(lag: Lag): Lag {
    return this.#returnTracker.narrowLag(lag);
  }

  #visibleState(): VisibleState {
    const { game, tick, state: whole } = this.runner;
    if (this.#visible?.tick === tick) return this.#visible;
    const state = game.view ? game.view(whole, this.seat) : whole;
    if (game.entities) this.#returnTracker.add(tick, game.entities(state));
    return (this.#visible = { tick, state });
  }
}

/** A snapshot with nothing left out, for a peer that runs the whole game. `readView` reads it. */
export function wholeView(
  runner: SimulationRunner,
  { meta, saved, rules }: RunnerSnapshot,
): unknown {
  const data = [runner.store.toData(saved), meta.seated, meta.random] as const;
  return withRest(data, [], rules && packRules(rules, meta.tick, runner.game.hz));
}

function withRest(
  data: readonly [unknown, readonly boolean[], RandomState | null],
  returns: readonly Return[],
  rules: unknown,
): ViewData {
  if (rules) return [...data, { returns, rules }];
  return returns.length ? [...data, returns] : data;
}

/** The entities that have lately come back, from a view that `readView` has accepted. */
export function returnsIn(view: unknown): readonly Return[] {
  return readReturns(fieldsOf(view).returns);
}

/**
 * Checks a view that came from a server, and makes it a snapshot that the runner can load. If the
 * view hides the random generator, the runner's own is kept.
 *
 * @param seat - A client's seat. Undefined for a peer, which runs the whole game.
 */
export function readView(
  runner: SimulationRunner,
  tick: number,
  data: unknown,
  seat?: number,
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
    const savedRules = unpackRules(rules, runner.game, meta, seat);
    return new RunnerSnapshot(runner, meta, runner.store.fromData(state), savedRules);
  });
}

/** Names the parts of a `ViewData` that has not been checked yet. */
function fieldsOf(
  data: unknown,
): Record<'state' | 'seated' | 'random' | 'returns' | 'rules', unknown> {
  const [state, seated, random, rest]: unknown[] = Array.isArray(data) ? data : [];
  const { returns, rules } = isPlainObject(rest) ? rest : { returns: rest, rules: undefined };
  return { state, seated, random, returns, rules };
}

/**
 * Refuses a game with `save` and `load` hooks, since its state cannot be cut into views or sent as
 * deltas.
 */
export function requirePlainState(call: string, game: Simulation<unknown, unknown>): void {
  if (!game.save) return;
  throw new TypeError(
    `${call}: the game's state must be plain data or tables, but it has save and load hooks. ` +
      'Such a game runs under simulate and rollback',
  );
}
